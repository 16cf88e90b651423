package grotto.api.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.backend.Backend;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.api.backend.PointVectorOps;
import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Endomorphism;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Checks of {@link PointVectorOps} in one group, against known discrete logarithms. */
final class PointVectorChecks {
  // Each point costs a scalar multiplication, so these checks are smaller than those of MSMs.
  private static final int MAX_SIZE = (1 << 14) + 5;
  private static final int MAX_NTT_LOG = 13;
  private static final int MAX_OUT_OF_CORE_LOG = 16;

  private static final int EXHAUSTIVE_NTT_LOG = 4;
  private static final int LONG_ROW_LENGTH = 70;
  private static final int SMALL_SIZE = 32;

  private final PointVectorOps ops;
  private final Group group;
  private final PrimeField fr;
  private final ReferenceArithmetic reference;
  private final Sizes sizes;
  private final int medium;

  PointVectorChecks(Device device, Group group, Sizes sizes) {
    this.ops = device.pointVectors();
    this.group = group;
    this.fr = group.curve().fr();
    this.reference = new ReferenceArithmetic(group);
    this.sizes = sizes;
    this.medium = Math.min(sizes.medium(), MAX_SIZE);
  }

  List<Check> listChecks() {
    return List.of(
        newCheck("scale", this::checkScale),
        newCheck("add", this::checkAdd),
        newCheck("NTT", this::checkTransform),
        newCheck("transposed product", this::checkTransposedProduct),
        newCheck("reject invalid points", this::checkInvalidPoints));
  }

  /** Returns a check on a device whose memory limit is below the size of one operand. */
  static Check newOutOfCoreCheck(
      Backend backend, DeviceInfo info, Limits limits, Group group, Sizes sizes) {
    int size = 1 << Math.min(sizes.exhaustiveLog() + 2, MAX_OUT_OF_CORE_LOG);
    long deviceBytes = Math.max(96 << 10, size * 3L / 4 * group.pointBytes());
    return Inputs.newCheck(
        group.curve(),
        group + " point vectors: out of core",
        inputs -> {
          Limits reduced = new Limits(limits.threads(), limits.hostBytes(), deviceBytes);
          try (Device device = backend.open(info, reduced)) {
            new PointVectorChecks(device, group, sizes).checkEveryOperation(inputs, size);
          }
        });
  }

  private Check newCheck(String name, Consumer<Inputs> body) {
    return Inputs.newCheck(group.curve(), group + " point vectors: " + name, body);
  }

  private void checkEveryOperation(Inputs inputs, int size) {
    KnownDiscreteLogPoints points = distinctPoints(inputs, Layout.BIG_ENDIAN, size);
    PointArray out = allocateOutput(inputs, Layout.MONTGOMERY, size);
    assertScale(out, points, inputs.uniformScalars(size));
    assertAdd(out, points, distinctPoints(inputs, Layout.MONTGOMERY, size));
    assertTransform(out, points, fr.rootOfUnity(5, Integer.numberOfTrailingZeros(size)));
    Shape shape = newShape(inputs, size);
    assertTransposedProduct(
        distinctPoints(inputs, Layout.MONTGOMERY, size), shape, MatrixId.A, points);
  }

  private void checkScale(Inputs inputs) {
    for (int size : new int[] {0, 1}) {
      KnownDiscreteLogPoints points = distinctPoints(inputs, Layout.MONTGOMERY, size);
      assertScale(points.points(), points, inputs.uniformScalars(size));
    }
    KnownDiscreteLogPoints points = distinctPoints(inputs, Layout.BIG_ENDIAN, medium);
    PointArray out = allocateOutput(inputs, Layout.MONTGOMERY, medium);
    assertScale(out, points, inputs.uniformScalars(medium));
    assertScale(out, points, inputs.sample(medium, random -> fr.of(random.nextInt(-1, 2))));
    assertScale(out, points, inputs.allocateZeros(medium));
    KnownDiscreteLogPoints colliding = collidingPoints(inputs, Layout.MONTGOMERY, medium);
    Scalars special = inputs.sample(medium, random -> sampleSpecialScalar(inputs, random));
    assertScale(allocateOutput(inputs, Layout.BIG_ENDIAN, medium), colliding, special);
    assertScale(points.points(), points, special);
  }

  /** Returns a short scalar, a boundary value, or a + b·λ for short a and b. */
  private Element sampleSpecialScalar(Inputs inputs, RandomGenerator random) {
    Element lambda = Endomorphism.of(group).lambda();
    return switch (random.nextInt(4)) {
      case 0 -> inputs.boundaryScalar(random);
      case 1 -> fr.of(random.nextLong() >> random.nextInt(Long.SIZE));
      case 2 -> fr.of(random.nextInt(-17, 18)).add(lambda.multiply(fr.of(random.nextInt(-2, 3))));
      default -> fr.of(BigInteger.ONE.shiftLeft(random.nextInt(124, 132)).subtract(BigInteger.ONE));
    };
  }

  private void checkAdd(Inputs inputs) {
    for (int size : new int[] {0, 1, medium}) {
      KnownDiscreteLogPoints a = distinctPoints(inputs, Layout.MONTGOMERY, size);
      KnownDiscreteLogPoints b = distinctPoints(inputs, Layout.BIG_ENDIAN, size);
      assertAdd(allocateOutput(inputs, Layout.BIG_ENDIAN, size), a, b);
      assertAdd(b.points(), a, b);
      assertAdd(a.points(), a, a);
    }
    // Both halves hold multiples of one point, so pairs are equal, opposite or infinity.
    KnownDiscreteLogPoints colliding = collidingPoints(inputs, Layout.MONTGOMERY, 2 * medium);
    KnownDiscreteLogPoints first = colliding.prefix(medium);
    KnownDiscreteLogPoints second =
        new KnownDiscreteLogPoints(
            colliding.points().slice(medium, medium), colliding.logarithms().slice(medium, medium));
    assertAdd(allocateOutput(inputs, Layout.BIG_ENDIAN, medium), first, second);
    assertAdd(first.points(), first, second);
  }

  private void checkTransform(Inputs inputs) {
    int maxLog = Math.clamp(sizes.exhaustiveLog() - 4, EXHAUSTIVE_NTT_LOG + 1, MAX_NTT_LOG);
    for (int log = 0; log <= maxLog; log = log == EXHAUSTIVE_NTT_LOG ? maxLog : log + 1) {
      int size = 1 << log;
      Layout layout = log % 2 == 0 ? Layout.MONTGOMERY : Layout.BIG_ENDIAN;
      KnownDiscreteLogPoints points = distinctPoints(inputs, layout, size);
      PointArray out = allocateOutput(inputs, Layout.MONTGOMERY, size);
      assertTransform(out, points, fr.rootOfUnity(5, log));
      KnownDiscreteLogPoints colliding = collidingPoints(inputs, layout, size);
      assertTransform(colliding.points(), colliding, fr.rootOfUnity(7, log).inverse());
    }
    // The transform of equal points is infinity at every index but the first.
    KnownDiscreteLogPoints equal =
        KnownDiscreteLogPoints.sampleMultiples(inputs, group, Layout.MONTGOMERY, SMALL_SIZE, 1);
    PointArray out = allocateOutput(inputs, Layout.BIG_ENDIAN, SMALL_SIZE);
    assertTransform(out, equal, fr.rootOfUnity(5, Integer.numberOfTrailingZeros(SMALL_SIZE)));
  }

  private void checkTransposedProduct(Inputs inputs) {
    int wireCount = Math.max(SMALL_SIZE, medium / 8);
    Shape shape = newShape(inputs, wireCount);
    int rowCount = (int) shape.rows();
    assertTransposedProduct(
        distinctPoints(inputs, Layout.MONTGOMERY, wireCount),
        shape,
        MatrixId.A,
        distinctPoints(inputs, Layout.BIG_ENDIAN, rowCount + 3));
    KnownDiscreteLogPoints colliding =
        collidingPoints(inputs, Layout.MONTGOMERY, wireCount + rowCount);
    assertTransposedProduct(
        new KnownDiscreteLogPoints(
            colliding.points().slice(rowCount, wireCount),
            colliding.logarithms().slice(rowCount, wireCount)),
        shape,
        MatrixId.B,
        colliding.prefix(rowCount));
    assertTransposedProduct(
        KnownDiscreteLogPoints.sampleMultiples(inputs, group, Layout.BIG_ENDIAN, wireCount, 0),
        shape,
        MatrixId.C,
        colliding.prefix(rowCount));
  }

  private void checkInvalidPoints(Inputs inputs) {
    int index = 2;
    Shape shape = newShape(inputs, SMALL_SIZE);
    for (Layout layout : Layout.values()) {
      PointArray valid = distinctPoints(inputs, layout, SMALL_SIZE).points();
      PointArray invalid = distinctPoints(inputs, layout, SMALL_SIZE).points();
      MemorySegment bytes = invalid.slice(index, 1).bytes();
      bytes.set(JAVA_BYTE, 9, (byte) ~bytes.get(JAVA_BYTE, 9));
      PointArray out = allocateOutput(inputs, layout, SMALL_SIZE);
      MemorySegment ones = inputs.repeat(SMALL_SIZE, fr.one()).bytes();
      Element root = fr.rootOfUnity(5, Integer.numberOfTrailingZeros(SMALL_SIZE));
      assertRejected(index, "scale", () -> ops.scale(out, invalid, ones));
      assertRejected(index, "add, a", () -> ops.add(out, invalid, valid));
      assertRejected(index, "add, b", () -> ops.add(out, valid, invalid));
      assertRejected(index, "transform", () -> ops.transform(out, invalid, root));
      assertRejected(
          index,
          "addTransposedProduct, rowPoints",
          () -> ops.addTransposedProduct(valid, shape, MatrixId.A, invalid));
    }
  }

  private static void assertRejected(long index, String description, Runnable operation) {
    long reported = Check.assertThrows(InvalidPointException.class, description, operation).index();
    Check.assertEquals(index, reported, description + ", index of the invalid point");
  }

  private void assertScale(PointArray out, KnownDiscreteLogPoints points, Scalars scalars) {
    ops.scale(out, points.points(), scalars.bytes());
    assertResult(i -> points.logarithm(i).multiply(scalars.get(i)), out, "scale");
  }

  private void assertAdd(PointArray out, KnownDiscreteLogPoints a, KnownDiscreteLogPoints b) {
    ops.add(out, a.points(), b.points());
    assertResult(i -> a.logarithm(i).add(b.logarithm(i)), out, "add");
  }

  private void assertTransform(PointArray out, KnownDiscreteLogPoints points, Element root) {
    ops.transform(out, points.points(), root);
    List<Element> expected = computeNtt(points::logarithm, (int) out.size(), root);
    assertResult(expected::get, out, "transform");
  }

  private static List<Element> computeNtt(IntFunction<Element> values, int size, Element root) {
    if (size == 1) {
      return List.of(values.apply(0));
    }
    List<Element> even = computeNtt(i -> values.apply(2 * i), size / 2, root.square());
    List<Element> odd = computeNtt(i -> values.apply(2 * i + 1), size / 2, root.square());
    List<Element> result = new ArrayList<>(size);
    Element power = root.field().one();
    for (int i = 0; i < size; i++, power = power.multiply(root)) {
      result.add(even.get(i % even.size()).add(power.multiply(odd.get(i % odd.size()))));
    }
    return result;
  }

  private void assertTransposedProduct(
      KnownDiscreteLogPoints out, Shape shape, MatrixId matrix, KnownDiscreteLogPoints rowPoints) {
    ops.addTransposedProduct(out.points(), shape, matrix, rowPoints.points());
    Element[] expected =
        IntStream.range(0, (int) shape.wireCount())
            .mapToObj(out::logarithm)
            .toArray(Element[]::new);
    RandomShapes.forEachTerm(
        shape,
        matrix,
        (row, wire, coefficient) ->
            expected[wire] = expected[wire].add(coefficient.multiply(rowPoints.logarithm(row))));
    assertResult(wire -> expected[wire], out.points(), "addTransposedProduct by " + matrix);
  }

  private void assertResult(IntFunction<Element> logarithms, PointArray out, String operation) {
    reference.assertMultiples(
        logarithms, out, operation + " of " + out.size() + " points into " + out.layout());
  }

  private Shape newShape(Inputs inputs, int wireCount) {
    return RandomShapes.newShape(inputs, group.curve(), new BitMask(wireCount), LONG_ROW_LENGTH);
  }

  private KnownDiscreteLogPoints distinctPoints(Inputs inputs, Layout layout, int size) {
    return KnownDiscreteLogPoints.distinct(inputs, group, layout, size);
  }

  private KnownDiscreteLogPoints collidingPoints(Inputs inputs, Layout layout, int size) {
    return KnownDiscreteLogPoints.sampleMultiples(inputs, group, layout, size, 0, 1, -1, 2);
  }

  /** Returns an array of invalid encodings, so that an entry that is not written is detected. */
  private PointArray allocateOutput(Inputs inputs, Layout layout, int size) {
    PointArray out = inputs.allocateUnaligned(group, layout, size);
    out.bytes().fill((byte) -1);
    return out;
  }
}
