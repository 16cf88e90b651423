package grotto.backend.cpu.field;

import static grotto.backend.cpu.field.Batches.LANES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the kernels against the bounds in {@link Kernels}, with limbs at their limits. */
@ParameterizedClass
@MethodSource("fieldsAndModes")
class BatchesTest {
  private static final int BLOCKS = 64;
  private static final int SIZE = BLOCKS * LANES;

  private final SplittableRandom random = new SplittableRandom(7);
  private final Batches batches;
  private final LimbRepresentation representation;
  private final BigInteger p;
  private final BigInteger r;
  private final long u;
  private final int out;

  static Stream<Arguments> fieldsAndModes() {
    return Stream.of(Curve.values())
        .flatMap(curve -> Stream.of(curve.fr(), curve.fq()))
        .flatMap(
            field ->
                Stream.of(KernelMode.VECTOR, KernelMode.SCALAR, KernelMode.PORTABLE)
                    .map(mode -> Arguments.of(field, mode)));
  }

  BatchesTest(PrimeField field, KernelMode mode) {
    batches = new Batches(Arithmetic.of(field, mode));
    representation = batches.representation();
    p = field.modulus();
    r = BigInteger.ONE.shiftLeft(representation.limbs * representation.width);
    u = 1L << (representation.width - 1);
    out = batches.reserve(BLOCKS);
  }

  @Test
  void multipliesBalancedElements() {
    int a = balanced(r.shiftRight(1));
    int b = balanced(r.shiftRight(1));
    batches.multiply(out, a, b, BLOCKS);
    assertProduct(i -> value(a, i).multiply(value(b, i)));
  }

  @Test
  void multipliesAnyUnpackedWords() {
    TransposeBuffer transposer = new TransposeBuffer(batches, 1, SIZE);
    for (int i = 0; i < SIZE; i++) {
      for (int word = 0; word < representation.words(); word++) {
        transposer.setWord(i, word, i % 2 == 0 ? -1 : random.nextLong());
      }
    }
    int a = batches.reserve(BLOCKS);
    transposer.unpack(a, 0, BLOCKS);
    int b = balanced(r.shiftRight(2));
    batches.multiply(out, a, b, BLOCKS);
    assertProduct(i -> words(transposer, i).multiply(value(b, i)));
  }

  @Test
  void addsAndSubtractsProducts() {
    int[] x = IntStream.range(0, 4).map(_ -> balanced(r.divide(BigInteger.valueOf(3)))).toArray();
    for (int sign : new int[] {1, -1}) {
      batches.multiplySum(out, x[0], x[1], sign, x[2], x[3], BLOCKS);
      BigInteger factor = BigInteger.valueOf(sign);
      assertProduct(
          i ->
              value(x[0], i)
                  .multiply(value(x[1], i))
                  .add(value(x[2], i).multiply(value(x[3], i)).multiply(factor)));
    }
  }

  @Test
  void combinesIntoReducedElementsThatPack() {
    int a = balanced(p.shiftLeft(2));
    int b = balanced(p.shiftLeft(2));
    batches.combine(out, a, 2, b, -3, a, BLOCKS);
    TransposeBuffer transposer = new TransposeBuffer(batches, 1, SIZE);
    transposer.pack(out, 0, 0, BLOCKS);
    for (int i = 0; i < SIZE; i++) {
      assertEquals(value(b, i).subtract(value(a, i)).shiftLeft(1).mod(p), words(transposer, i));
    }
  }

  @Test
  void reducesEveryMultipleOfTheModulusToZero() {
    int a = batches.reserve(BLOCKS);
    for (int i = 0; i < SIZE; i++) {
      BigInteger multiple = p.multiply(BigInteger.valueOf(i / 3 % 9 - 4));
      set(a, i, representation.split(multiple.add(BigInteger.valueOf(i % 3 - 1))));
    }
    batches.combine(out, a, 1, a, 1, a, BLOCKS);
    for (int i = 0; i < SIZE; i++) {
      assertEquals(i % 3 == 1, batches.isZero(out, i));
    }
  }

  @Test
  void invertsBatchesOfEveryLength() {
    Inverter inverter = new Inverter(batches, BLOCKS);
    int a = balanced(p.multiply(BigInteger.valueOf(3)));
    for (int blocks : List.of(1, 2, 3, 7, 33)) {
      assertTrue(inverter.invert(out, a, blocks));
      for (int i = 0; i < blocks * LANES; i++) {
        assertEquals(r.multiply(r).mod(p), value(out, i).multiply(value(a, i)).mod(p));
      }
    }
    set(a, 100, representation.modulus);
    assertFalse(inverter.invert(out, a, 33));
  }

  @Test
  void scalesByOneBlock() {
    Element factor = representation.field().random(random);
    int a = balanced(r.shiftRight(1));
    batches.scale(out, a, batches.reserve(representation.factor(factor)), BLOCKS);
    for (int i = 0; i < SIZE; i++) {
      assertEquals(value(a, i).multiply(factor.toBigInteger()).mod(p), value(out, i).mod(p));
    }
  }

  /** Most rows hold the same extreme limbs, which double in each stage that skips its product. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void elevenStagesOfButterfliesStayExact(boolean merges) {
    int log = 11;
    PrimeField field = representation.field();
    assumeTrue(field.twoAdicity() >= log, "the field has no transforms");
    Element root = field.rootOfUnity(field == Curve.BN254.fr() ? 5 : 7, log);
    int extremes = balanced(p.shiftLeft(1));
    int rows = batches.reserve(1 << log);
    List<BigInteger> coefficients = new ArrayList<>();
    for (int i = 0; i < 1 << log; i++) {
      int source = batches.block(extremes, i % 16 == 15 ? i / 16 % BLOCKS : 0);
      batches.copy(batches.block(rows, merges ? Integer.reverse(i) >>> -log : i), source, 1);
      coefficients.add(value(source, 0));
    }
    var twiddles =
        new Twiddles(batches.arithmetic(), new Twiddles.Transform(root, field.one(), log, merges));
    for (int stage = 0; stage < log; stage++) {
      batches.butterflies(
          rows, merges ? stage : log - 1 - stage, twiddles, 1 << stage, 1 << (log - 1));
    }

    for (int i = 0; i < LANES << log; i++) {
      assertTrue(value(rows, i).abs().compareTo(p.multiply(BigInteger.valueOf(220))) < 0);
      assertTrue(Math.abs(limb(rows, i, i % representation.limbs)) < 25.0 * (double) u);
    }
    for (int i : List.of(0, 1, 3, 128, 256, 1024, 1365, 2047)) {
      BigInteger x = root.pow(i).toBigInteger();
      BigInteger expected = BigInteger.ZERO;
      for (BigInteger coefficient : coefficients.reversed()) {
        expected = expected.multiply(x).add(coefficient).mod(p);
      }
      assertEquals(
          expected, value(rows, (merges ? i : Integer.reverse(i) >>> -log) * LANES).mod(p));
    }
  }

  /** The first elements have every limb at the limit with one sign, which fills the columns. */
  private int balanced(BigInteger bound) {
    int batch = batches.reserve(BLOCKS);
    long top =
        bound.shiftRight((representation.limbs - 1) * representation.width).longValueExact() - 1;
    for (int i = 0; i < SIZE; i++) {
      double[] limbs = new double[representation.limbs];
      int sign = random.nextBoolean() ? 1 : -1;
      for (int j = 0; j < limbs.length; j++) {
        long limit = j == limbs.length - 1 ? top : u + 64;
        sign = i < SIZE / 4 || random.nextBoolean() ? sign : -sign;
        limbs[j] = (double) (sign * (limit - random.nextLong(i < SIZE / 2 ? 4 : limit)));
      }
      set(batch, i, limbs);
    }
    return batch;
  }

  private void assertProduct(IntFunction<BigInteger> product) {
    BigInteger slack = p.multiply(BigInteger.valueOf(representation.limbs + 1)).shiftRight(2);
    for (int i = 0; i < SIZE; i++) {
      assertEquals(product.apply(i).mod(p), value(out, i).multiply(r).mod(p));
      assertTrue(value(out, i).abs().compareTo(product.apply(i).abs().divide(r).add(slack)) <= 0);
      for (int j = 0; j < representation.limbs; j++) {
        assertTrue(Math.abs(limb(out, i, j)) <= (double) (u + 64));
      }
    }
  }

  private void set(int batch, int element, double[] limbs) {
    for (int j = 0; j < limbs.length; j++) {
      batches.memory()[batch + batches.offset(element) + j * LANES] = limbs[j];
    }
  }

  private double limb(int batch, int element, int j) {
    return batches.memory()[batch + batches.offset(element) + j * LANES];
  }

  private BigInteger value(int batch, int element) {
    BigInteger value = BigInteger.ZERO;
    for (int j = representation.limbs - 1; j >= 0; j--) {
      BigInteger limb = new BigDecimal(limb(batch, element, j)).toBigIntegerExact();
      value = value.shiftLeft(representation.width).add(limb);
    }
    return value;
  }

  private BigInteger words(TransposeBuffer transposer, int lane) {
    BigInteger value = BigInteger.ZERO;
    for (int word = representation.words() - 1; word >= 0; word--) {
      value =
          value
              .shiftLeft(64)
              .add(new BigInteger(Long.toUnsignedString(transposer.word(lane, word))));
    }
    return value;
  }
}
