package grotto.backend.cpu.msm;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertEquals;

import grotto.api.backend.Device;
import grotto.api.backend.Limits;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import grotto.backend.cpu.CpuBackend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sizes that span several batches and rounds, which the conformance checks in CI do not reach. */
class CpuPointVectorOpsTest {
  private static final Curve CURVE = Curve.BN254;
  private static final PrimeField FR = CURVE.fr();

  private final Random random = new Random(1);
  private final Arena arena = Arena.ofShared();
  private final CpuBackend backend = new CpuBackend();
  private final Device device =
      backend.open(backend.devices().getFirst(), new Limits(2, Long.MAX_VALUE, Long.MAX_VALUE));

  @AfterEach
  void close() {
    device.close();
    arena.close();
  }

  @Test
  void transformOfPointsMatchesTransformOfLogarithms() {
    int log = 12;
    Element root = FR.rootOfUnity(5, log);
    List<Element> logarithms = randomScalars(1 << log);
    PointArray points = toPoints(logarithms);
    device.pointVectors().transform(points, points, root);
    try (Vector vector = device.allocate(CURVE, 1 << log)) {
      vector.set(logarithms);
      device.ntt().evaluate(vector, root, FR.one());
      assertEquals(-1, toPoints(vector.toList()).bytes().mismatch(points.bytes()));
    }
  }

  @Test
  void transposedProductSpansRoundsAndBatches() {
    int rowCount = 30_000;
    int wireCount = 9000;
    List<Element> coefficients = List.of(FR.one(), FR.of(-1), FR.of(300), FR.random(random));
    int[] starts = new int[rowCount + 1];
    IntStream.Builder terms = IntStream.builder();
    List<Element> rowLogarithms = randomScalars(rowCount);
    List<Element> initial = randomScalars(wireCount);
    List<Element> expected = new ArrayList<>(initial);
    for (int row = 0; row < rowCount; row++) {
      int length = row == 7 ? 5 * LinearCombiner.MAX_TERMS : 2;
      for (int term = 0; term < length; term++) {
        int wire = term == 0 ? 0 : random.nextInt(wireCount);
        int coefficient = random.nextInt(random.nextInt(50) == 0 ? 4 : 2);
        terms.add(wire).add(coefficient);
        Element product = coefficients.get(coefficient).multiply(rowLogarithms.get(row));
        expected.set(wire, expected.get(wire).add(product));
      }
      starts[row + 1] = starts[row] + length;
    }
    var matrix =
        new SparseMatrix(
            arena.allocateFrom(JAVA_INT, starts),
            arena.allocateFrom(JAVA_INT, terms.build().toArray()));
    MemorySegment dictionary = arena.allocate((long) coefficients.size() * SCALAR_BYTES);
    for (int i = 0; i < coefficients.size(); i++) {
      FR.write(dictionary, (long) i * SCALAR_BYTES, coefficients.get(i));
    }
    Block block = new Block(matrix, matrix, null, List.of(new Instance(0, 0, new long[0])));
    Shape shape = new Shape(CURVE, rowCount, 1, new BitMask(wireCount), dictionary, List.of(block));

    PointArray out = toPoints(initial);
    device.pointVectors().addTransposedProduct(out, shape, MatrixId.A, toPoints(rowLogarithms));
    assertEquals(-1, toPoints(expected).bytes().mismatch(out.bytes()));
  }

  @Test
  void rejectsMismatchedOperands() {
    PointArray four = PointArray.allocate(CURVE.g1(), Layout.MONTGOMERY, 4, arena);
    PointArray inG2 = PointArray.allocate(CURVE.g2(), Layout.MONTGOMERY, 4, arena);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.pointVectors().add(four, four, four.slice(0, 3)))
        .withMessage("operand has 3 points, expected 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.pointVectors().add(four, inG2, four))
        .withMessage("operand is in bn254 G2, expected bn254 G1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.pointVectors().scale(four, four, arena.allocate(SCALAR_BYTES)))
        .withMessage("scalars has 32 bytes, expected 128");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.pointVectors().transform(four, four, FR.of(-1)))
        .withMessageStartingWith("root must have order 4");
  }

  private List<Element> randomScalars(int count) {
    return Stream.generate(() -> FR.random(random)).limit(count).toList();
  }

  private PointArray toPoints(List<Element> logarithms) {
    PointArray points =
        PointArray.allocate(CURVE.g1(), Layout.MONTGOMERY, logarithms.size(), arena);
    try (Vector vector = device.allocate(CURVE, logarithms.size())) {
      vector.set(logarithms);
      device.msm().multiples(CURVE.g1().generator(), vector, points);
    }
    return points;
  }
}
