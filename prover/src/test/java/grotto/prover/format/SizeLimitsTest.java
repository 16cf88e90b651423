package grotto.prover.format;

import static grotto.prover.format.InputSource.ofText;
import static grotto.prover.groth16.VerifyingKey.MAX_PUBLIC_INPUTS;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.VerifyingKey;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the writers produce at the documented limits is within the readers' limits. */
@Tag("large")
class SizeLimitsTest {
  private static final Curve CURVE = Curve.BLS12_381;

  /** Both of its coordinates have the maximum of 115 digits. */
  private static final Point P = CURVE.g1().generator();

  private static final Point Q = CURVE.g2().generator();

  @Test
  void theLargestVerifyingKeyIsReadBack() {
    var key = new VerifyingKey(P, Q, Q, Q.twice(), Collections.nCopies(MAX_PUBLIC_INPUTS + 1, P));
    assertThat(SnarkjsJson.readVerifyingKey(ofText(SnarkjsJson.toJson(key))).publicInputs())
        .isEqualTo(MAX_PUBLIC_INPUTS);
  }

  @Test
  void theLargestPublicInputsAreReadBack() {
    List<Element> inputs = Collections.nCopies(MAX_PUBLIC_INPUTS, CURVE.fr().of(-1));
    assertThat(SnarkjsJson.readPublicInputs(ofText(SnarkjsJson.toJson(inputs)), CURVE))
        .isEqualTo(inputs);
    assertThat(Calldata.read(ofText(Calldata.of(new Proof(P, Q, P), inputs))).publicInputs())
        .isEqualTo(inputs);
  }
}
