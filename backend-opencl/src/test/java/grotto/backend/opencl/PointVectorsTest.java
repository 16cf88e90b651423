package grotto.backend.opencl;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.Checkpoint;
import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.Limits;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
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
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Covers the paths that the conformance checks reach only on a GPU. Input point i is ratio^i times
 * the generator, in confined memory, and the expected values come from the host's {@link Point}.
 */
@Tag("opencl")
class PointVectorsTest {
  private static final Backend BACKEND = new OpenClBackend();
  private static final Group GROUP = Curve.BN254.g1();
  private static final PrimeField FR = Curve.BN254.fr();
  private static final Element RATIO = FR.of(2);
  private static final long SMALL_MEMORY_BYTES = 24 << 10;

  private final Arena arena = Arena.ofConfined();

  @AfterEach
  void closeArena() {
    arena.close();
  }

  /** The limits give one tile with sliding windows, two rounds, and three rounds. */
  @ParameterizedTest
  @CsvSource({"8, 16777216", "8, 65536", "9, 24576"})
  void transformsInTiles(int sizeLog, long deviceBytes) {
    int size = 1 << sizeLog;
    PointArray points = createPoints(size);
    Element root = FR.rootOfUnity(5, sizeLog);
    try (Device device = openDevice(deviceBytes)) {
      device.pointVectors().transform(points, points, root);
    }
    Element numerator = RATIO.pow(size).subtract(FR.one());
    for (int i = 0; i < size; i++) {
      Element series = numerator.multiply(RATIO.multiply(root.pow(i)).subtract(FR.one()).inverse());
      assertThat(points.get(i)).as("index %d", i).isEqualTo(GROUP.generator().multiply(series));
    }
  }

  @Test
  void scalesAndAddsInChunks() {
    int size = 101;
    PointArray points = createPoints(size);
    PointArray out = PointArray.allocate(GROUP, Layout.MONTGOMERY, size, arena);
    Random random = new Random(1);
    List<Element> scalars = IntStream.range(0, size).mapToObj(_ -> FR.random(random)).toList();
    try (Device device = openDevice(SMALL_MEMORY_BYTES)) {
      device.pointVectors().scale(out, points, encodeScalars(scalars));
      device.pointVectors().add(out, out, points);
    }
    for (int i = 0; i < size; i++) {
      assertThat(out.get(i)).isEqualTo(points.get(i).multiply(scalars.get(i).add(FR.one())));
    }
  }

  /** Every instance imports wire 0, whose sum needs three levels, or else spans many batches. */
  @ParameterizedTest
  @ValueSource(longs = {1 << 28, 4 * SMALL_MEMORY_BYTES})
  void addsTransposedProductWithLongColumn(long deviceBytes) {
    int instanceCount = 140;
    List<Element> coefficients =
        List.of(FR.one(), FR.one().negate(), FR.of(2).pow(200), FR.of(8).negate());
    // Row 1 is empty. Each term is a column and a coefficient index.
    int[] rowStarts = {0, 5, 5, 10, 11};
    int[] terms = {-1, 0, -1, 0, -1, 1, -1, 0, 0, 2, -1, 3, -1, 0, -1, 0, -1, 0, -2, 1, 0, 0};
    SparseMatrix matrix =
        new SparseMatrix(
            arena.allocateFrom(JAVA_INT, rowStarts), arena.allocateFrom(JAVA_INT, terms));
    List<Instance> instances =
        IntStream.range(0, instanceCount)
            .mapToObj(i -> new Instance(4L * i, i + 1, new long[] {0, i}))
            .toList();
    Shape shape =
        new Shape(
            Curve.BN254,
            4L * instanceCount,
            1,
            new BitMask(instanceCount + 2),
            encodeScalars(coefficients),
            List.of(new Block(matrix, matrix, null, instances)));
    PointArray out = createPoints(instanceCount + 2);
    try (Device device = openDevice(deviceBytes)) {
      device
          .pointVectors()
          .addTransposedProduct(out, shape, MatrixId.B, createPoints(4 * instanceCount));
    }
    Element[] expected = new Element[instanceCount + 2];
    Arrays.setAll(expected, RATIO::pow);
    for (Instance instance : instances) {
      for (int row = 0; row < matrix.rows(); row++) {
        for (int term = rowStarts[row]; term < rowStarts[row + 1]; term++) {
          int wire = (int) instance.wire(matrix.column(term));
          Element coefficient = coefficients.get(matrix.coefficient(term));
          expected[wire] =
              expected[wire].add(coefficient.multiply(RATIO.pow(instance.firstRow() + row)));
        }
      }
    }
    for (int wire = 0; wire < expected.length; wire++) {
      assertThat(out.get(wire))
          .as("wire %d", wire)
          .isEqualTo(GROUP.generator().multiply(expected[wire]));
    }
  }

  @Test
  void reportsIndexOfInvalidPointInALaterRun() {
    PointArray points = createPoints(128);
    points.slice(70, 1).bytes().fill((byte) 1);
    try (Device device = openDevice(SMALL_MEMORY_BYTES)) {
      assertThatThrownBy(
              () -> device.pointVectors().transform(points, points, FR.rootOfUnity(5, 7)))
          .isInstanceOfSatisfying(
              InvalidPointException.class, e -> assertThat(e.index()).isEqualTo(70));
    }
  }

  @Test
  void cancelledTransformReleasesDeviceMemory() {
    PointArray points = createPoints(64);
    AtomicInteger pollCount = new AtomicInteger();
    Runnable hook =
        () -> {
          if (pollCount.incrementAndGet() == 3) {
            throw new CancellationException();
          }
        };
    try (Device device = openDevice(1 << 24)) {
      Runnable transform =
          () -> device.pointVectors().transform(points, points, FR.rootOfUnity(5, 6));
      assertThatThrownBy(() -> Checkpoint.runWithHook(hook, transform))
          .isInstanceOf(CancellationException.class);
      assertThat(device.bytesInUse()).isZero();
    }
  }

  @Test
  void rejectsRootOfAnotherOrder() {
    PointArray points = createPoints(8);
    try (Device device = openDevice(SMALL_MEMORY_BYTES)) {
      assertThatThrownBy(
              () -> device.pointVectors().transform(points, points, FR.rootOfUnity(5, 2)))
          .hasMessageStartingWith("root must be a scalar of order 8");
    }
  }

  private static Device openDevice(long deviceBytes) {
    return BACKEND.open(BACKEND.devices().getFirst(), new Limits(2, 1 << 30, deviceBytes));
  }

  private PointArray createPoints(int size) {
    PointArray points = PointArray.allocate(GROUP, Layout.BIG_ENDIAN, size, arena);
    Point point = GROUP.generator();
    for (int i = 0; i < size; i++, point = point.multiply(RATIO)) {
      points.set(i, point);
    }
    return points;
  }

  private MemorySegment encodeScalars(List<Element> scalars) {
    MemorySegment bytes = arena.allocate((long) scalars.size() * SCALAR_BYTES, Long.BYTES);
    for (int i = 0; i < scalars.size(); i++) {
      FR.write(bytes, (long) i * SCALAR_BYTES, scalars.get(i));
    }
    return bytes;
  }
}
