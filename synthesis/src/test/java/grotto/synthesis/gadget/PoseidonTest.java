package grotto.synthesis.gadget;

import static grotto.api.curve.Curve.BLS12_381;
import static grotto.api.curve.Curve.BN254;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PoseidonTest {
  /** The hashes of 0, 1, ..., arity - 1 that neptune publishes. */
  @ParameterizedTest
  @CsvSource({
    "2, 311, 396508d75e76a56b739e0fd902efe161a6fba9339d05a69d2e203c369a02e7ff",
    "4, 377, 58a54b10a9e5848a00db3c6579229399fb6b4605bf1327ec019814ff6662075d",
    "8, 505, 2394611da3a5de5512010042116770774b682e9d9cc4aed92a9934f56d38a5e6",
    "11, 598, 0c0fc1b2e5227f286ca537e232ebe87a09f3dcd8ccb08fc1cee3bbc32b693163",
    "16, 761, 2d3ae2663381ae8ac1c2fb5a6f871e635b8dbc6d30680a6f1291c74060266d37"
  })
  void agreesWithNeptune(int arity, int rows, String expected) {
    List<Element> inputs = range(BLS12_381, 0, arity);
    Poseidon poseidon = Poseidon.of(BLS12_381);
    Variable digest =
        GadgetAssertions.runSatisfied(
            BLS12_381, cs -> poseidon.hash(cs, Numbers.secret(cs, inputs)));
    assertThat(digest.value().toBigInteger()).isEqualTo(new BigInteger(expected, 16));
    assertThat(poseidon.hash(inputs)).isEqualTo(digest.value());
    assertThat(
            GadgetAssertions.countRows(
                BLS12_381, cs -> poseidon.hash(cs, Numbers.secret(cs, inputs))))
        .isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "circom-poseidon.csv")
  void agreesWithCircomlib(int arity, BigInteger expected) {
    List<Element> inputs = range(BN254, 1, arity + 1);
    Variable digest =
        GadgetAssertions.runSatisfied(
            BN254, cs -> Poseidon.circom().hash(cs, Numbers.secret(cs, inputs)));
    assertThat(digest.value().toBigInteger()).isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource
  void everyWireIsConstrained(Curve curve) {
    GadgetAssertions.assertConstrained(
        curve, 1, cs -> Poseidon.of(curve).hash(cs, Numbers.secret(cs, range(curve, 5, 7))));
  }

  @Test
  void invalidInputsAreRejected() {
    Poseidon poseidon = Poseidon.of(BN254);
    assertThatIllegalArgumentException().isThrownBy(() -> poseidon.hash(List.of()));
    assertThatIllegalArgumentException().isThrownBy(() -> poseidon.hash(range(BN254, 0, 17)));
    assertThatIllegalArgumentException().isThrownBy(() -> poseidon.hash(range(BLS12_381, 0, 2)));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                GadgetAssertions.countRows(
                    BLS12_381, cs -> poseidon.hash(cs, List.of(cs.secret(1)))))
        .withMessageContaining("another curve");
  }

  private static List<Element> range(Curve curve, int from, int to) {
    return LongStream.range(from, to).mapToObj(curve.fr()::of).toList();
  }
}
