package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static grotto.circom.ceremony.CeremonyFixture.DEVICE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.Expression;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.prover.format.R1cs;
import grotto.synthesis.CompiledCircuit;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixMultiplierTest {
  private static final Curve CURVE = Curve.BN254;

  /** Rows of ±2^i of several lengths, with denser coefficients, between rows that need no chain. */
  private static final Circuit CIRCUIT =
      cs -> {
        List<Variable> wires = IntStream.range(0, 254).mapToObj(_ -> cs.secret(0)).toList();
        for (int length : new int[] {33, 2, 254, 0, 12, 33}) {
          Expression packed =
              sum -> {
                for (int i = 0; i < length; i++) {
                  Element power =
                      cs.field().of(2).pow(i).add(cs.field().of(i % 5 == 0 ? i * i * i : 0));
                  sum.addWire(i % 3 == 0 ? power.negate() : power, wires.get(i).wire());
                }
              };
          cs.enforce(wires.getFirst(), packed, wires.getLast());
        }
      };

  @ParameterizedTest
  @ValueSource(ints = {1, 290, 1 << 20})
  void doublingChainsGiveTheSameProduct(int chunkSize, @TempDir Path directory) {
    Arena arena = Arena.ofAuto();
    R1cs.write(directory.resolve("c.r1cs"), CompiledCircuit.compile(CURVE, CIRCUIT).shape());
    Shape shape = R1cs.read(directory.resolve("c.r1cs"), arena);
    PointArray rowPoints = PointArray.allocate(CURVE.g1(), MONTGOMERY, shape.rows(), arena);
    for (int row = 0; row < shape.rows(); row++) {
      rowPoints.set(row, CURVE.g1().generator().multiply(CURVE.fr().of(7 + row).inverse()));
    }
    PointArray expected = PointArray.allocate(CURVE.g1(), MONTGOMERY, shape.wireCount(), arena);
    PointArray actual = PointArray.allocate(CURVE.g1(), MONTGOMERY, shape.wireCount(), arena);

    DEVICE.pointVectors().addTransposedProduct(expected, shape, MatrixId.B, rowPoints);
    new MatrixMultiplier(new WorkContext(DEVICE, _ -> {}, chunkSize), shape)
        .addProduct(actual, MatrixId.B, rowPoints);

    assertThat(actual.bytes().toArray(JAVA_BYTE)).isEqualTo(expected.bytes().toArray(JAVA_BYTE));
  }
}
