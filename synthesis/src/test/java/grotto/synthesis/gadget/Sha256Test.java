package grotto.synthesis.gadget;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.r1cs.Witness;
import grotto.synthesis.CompiledCircuit;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Sha256Test {
  @ParameterizedTest
  @CsvSource({"BN254, 0", "BN254, 1", "BN254, 55", "BN254, 56", "BLS12_381, 64", "BLS12_381, 130"})
  void publishesTheDigestThatTheJdkComputes(Curve curve, int length) {
    byte[] message = new byte[length];
    new Random(length).nextBytes(message);
    CompiledCircuit compiled = CompiledCircuit.compile(curve, preimage(new byte[length]));
    assertThat(compiled.check(preimage(message))).isEmpty();

    Witness witness = compiled.witness(preimage(message));
    List<Element> inputs =
        LongStream.range(1, compiled.shape().inputCount()).mapToObj(witness::get).toList();
    byte[] digest = Hashing.sha256().hashBytes(message).asBytes();
    assertThat(inputs).isEqualTo(Bits.inputsOf(curve.fr(), digest));
  }

  private static Circuit preimage(byte[] message) {
    return cs -> Bits.publish(cs, Sha256.hash(cs, Bits.secretBytes(cs, message)));
  }
}
