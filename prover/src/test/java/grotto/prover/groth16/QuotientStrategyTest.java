package grotto.prover.groth16;

import static grotto.prover.Fixtures.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Vector;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.prover.key.Domain;
import grotto.prover.key.QuotientStrategy;
import grotto.synthesis.CompiledCircuit;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QuotientStrategyTest {
  private static final Circuit PRODUCTS =
      cs ->
          cs.repeat(
              13,
              (instance, i) -> {
                Variable x = instance.secret(i);
                instance.enforce(x, instance.secret(i + 2), instance.secret(i * (i + 2L)));
              });

  @ParameterizedTest
  @EnumSource
  void twoVectorsGiveTheSameScalarsAsThree(QuotientStrategy strategy) {
    List<Element> expected = computeScalars(strategy, false);

    assertThat(expected).anyMatch(scalar -> !scalar.isZero());
    assertThat(computeScalars(strategy, true)).isEqualTo(expected);
  }

  private static List<Element> computeScalars(QuotientStrategy strategy, boolean isLimited) {
    CompiledCircuit circuit = CompiledCircuit.compile(Curve.BN254, PRODUCTS);
    Domain domain = KeyFormat.ZKEY.domain(Curve.BN254, 16);
    try (DeviceMatrices matrices = DEVICE.vectors().load(circuit.shape());
        DeviceWitness witness = DEVICE.upload(circuit.witness(PRODUCTS));
        Vector out = DEVICE.allocate(Curve.BN254, domain.size())) {
      var rows =
          new DeviceRowEvaluator(DEVICE, domain, matrices, witness, isLimited, new Timings());
      strategy.computeScalars(DEVICE, domain, rows, out);
      return out.toList();
    }
  }
}
