package grotto.prover.pairing;

import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.field.QuadraticField;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable element of Fq12 = Fq2[w] / (w⁶ - ξ), stored as the Fq2 slots of its coefficients.
 *
 * <p>Every Fq coefficient of a product is one dot product with one reduction: one factor gives the
 * weights, and the other a table of its coefficients, negated and multiplied by ξ.
 */
final class Fp12 {
  /** The number of Fq2 coefficients. */
  static final int DEGREE = 6;

  /** A table has re, im and -im of each coefficient, then the same of ξ times it. */
  private static final int TABLE_SLOTS = 6;

  private static final Map<Curve, Constants> CONSTANTS = new ConcurrentHashMap<>();
  private static final Sparsity DENSE = new Sparsity(0, 1, 2, 3, 4, 5);
  private static final List<Sparsity> FP4_PAIRS =
      List.of(new Sparsity(0, 3), new Sparsity(1, 4), new Sparsity(2, 5));

  /** The powers of w that a factor has. */
  static final class Sparsity {
    /** For each Fq coefficient of a product, the table entries that multiply the weights. */
    private final int[][] indices;

    Sparsity(int... powers) {
      indices = new int[2 * DEGREE][2 * powers.length];
      for (int k = 0; k < DEGREE; k++) {
        for (int i = 0; i < powers.length; i++) {
          int re = Math.floorMod(k - powers[i], DEGREE) * TABLE_SLOTS + (k < powers[i] ? 3 : 0);
          indices[2 * k][2 * i] = re;
          indices[2 * k][2 * i + 1] = re + 2;
          indices[2 * k + 1][2 * i] = re + 1;
          indices[2 * k + 1][2 * i + 1] = re;
        }
      }
    }
  }

  private static final class Constants {
    final Curve curve;
    final PrimeField fq;
    final QuadraticField fq2;
    final int limbCount;
    final int xiReal;
    final long[] zero;

    /** w^(k·(q - 1)) for each k. */
    final List<Element> frobeniusFactors;

    Constants(Curve curve) {
      this.curve = curve;
      fq = curve.fq();
      fq2 = curve.fq2();
      limbCount = fq.limbCount();
      xiReal = curve.xi().coefficient(0).toBigInteger().intValueExact();
      zero = new long[limbCount];
      Element step = curve.xi().pow(fq.modulus().divide(BigInteger.valueOf(DEGREE)));
      frobeniusFactors = Stream.iterate(fq2.one(), step::multiply).limit(DEGREE).toList();
    }
  }

  private final Constants constants;
  private final long[] slots;

  private Fp12(Constants constants, long[] slots) {
    this.constants = constants;
    this.slots = slots;
  }

  /** Returns the element whose coefficients of 1, w, w², ... are {@code coefficients}, then 0. */
  static Fp12 of(Curve curve, List<Element> coefficients) {
    Constants constants = CONSTANTS.computeIfAbsent(curve, Constants::new);
    long[] slots = new long[2 * DEGREE * constants.limbCount];
    for (int k = 0; k < coefficients.size(); k++) {
      coefficients.get(k).copyTo(slots, 2 * k * constants.limbCount);
    }
    return new Fp12(constants, slots);
  }

  static Fp12 one(Curve curve) {
    return of(curve, List.of(curve.fq2().one()));
  }

  /** Returns w^(q - 1). */
  static Element getFrobeniusFactor(Curve curve) {
    return CONSTANTS.computeIfAbsent(curve, Constants::new).frobeniusFactors.get(1);
  }

  Curve curve() {
    return constants.curve;
  }

  /** Returns the coefficient of w^power. */
  Element coefficient(int power) {
    return constants.fq2.element(slots, 2 * power * constants.limbCount);
  }

  Fp12 multiply(Fp12 other) {
    if (other.constants != constants) {
      throw new IllegalArgumentException("other is on " + other.curve() + ", expected " + curve());
    }
    return multiplySparse(other.slots, DENSE);
  }

  /** Multiplies by the factor whose only coefficients, in the order of sparsity, are weights. */
  Fp12 multiplySparse(long[] weights, Sparsity sparsity) {
    long[] table = buildTable();
    long[] product = new long[slots.length];
    for (int k = 0; k < sparsity.indices.length; k++) {
      constants.fq.dotProduct(
          product, k * constants.limbCount, weights, table, sparsity.indices[k]);
    }
    return new Fp12(constants, product);
  }

  /**
   * Squares an element of the cyclotomic subgroup (Granger and Scott, 2010): coefficient k is three
   * times that of the square of one pair (c[j], c[j + 3]), plus or minus 2·c[k].
   */
  Fp12 squareCyclotomic() {
    QuadraticField fq2 = constants.fq2;
    int limbCount = constants.limbCount;
    long[] table = buildTable();
    long[] square = new long[slots.length];
    long[] pair = new long[4 * limbCount];
    long[] sum = new long[2 * limbCount];
    for (int k = 0; k < DEGREE; k++) {
      int j = 2 * k % 3;
      int offset = 2 * k * limbCount;
      int[][] indices = FP4_PAIRS.get(j).indices;
      System.arraycopy(slots, 2 * j * limbCount, pair, 0, 2 * limbCount);
      System.arraycopy(slots, 2 * (j + 3) * limbCount, pair, 2 * limbCount, 2 * limbCount);
      constants.fq.dotProduct(square, offset, pair, table, indices[2 * k]);
      constants.fq.dotProduct(square, offset + limbCount, pair, table, indices[2 * k + 1]);
      if (k % 2 == 0) {
        fq2.subtract(sum, 0, square, offset, slots, offset);
      } else {
        fq2.add(sum, 0, square, offset, slots, offset);
      }
      fq2.add(sum, 0, sum, 0, sum, 0);
      fq2.add(square, offset, square, offset, sum, 0);
    }
    return new Fp12(constants, square);
  }

  /** Raises an element of the cyclotomic subgroup to a positive power. */
  Fp12 powCyclotomic(BigInteger exponent) {
    Fp12 inverse = conjugate();
    Fp12 power = this;
    for (int digit : toNonAdjacentForm(exponent)) {
      power = power.squareCyclotomic();
      if (digit != 0) {
        power = power.multiply(digit > 0 ? this : inverse);
      }
    }
    return power;
  }

  /** Returns this^x for the curve's seed x, in the cyclotomic subgroup. */
  Fp12 powBySeed() {
    Fp12 power = powCyclotomic(curve().seed().abs());
    return curve().seed().signum() < 0 ? power.conjugate() : power;
  }

  /** Returns this^(q⁶), which in the cyclotomic subgroup is the inverse. */
  Fp12 conjugate() {
    long[] conjugate = slots.clone();
    for (int slot = 0; slot < 2 * DEGREE; slot++) {
      if (slot / 2 % 2 == 1) {
        int offset = slot * constants.limbCount;
        constants.fq.subtract(conjugate, offset, constants.zero, 0, slots, offset);
      }
    }
    return new Fp12(constants, conjugate);
  }

  /** Returns this^(q^power). */
  Fp12 frobenius(int power) {
    long[] image = new long[slots.length];
    for (int k = 0; k < DEGREE; k++) {
      Element coefficient = coefficient(k);
      for (int i = 0; i < power; i++) {
        coefficient =
            constants.fq2.conjugate(coefficient).multiply(constants.frobeniusFactors.get(k));
      }
      coefficient.copyTo(image, 2 * k * constants.limbCount);
    }
    return new Fp12(constants, image);
  }

  /** Divides the product of the other conjugates over Fq2 by the norm. */
  Fp12 inverse() {
    Fp12 conjugate = conjugate();
    Fp12 inFq6 = multiply(conjugate);
    Fp12 others = inFq6.frobenius(2).multiply(inFq6.frobenius(4));
    Element norm = inFq6.multiply(others).coefficient(0);
    return of(curve(), List.of(norm.inverse())).multiply(conjugate.multiply(others));
  }

  /** Returns the signed digits of a positive k, most significant first, without the leading 1. */
  static int[] toNonAdjacentForm(BigInteger k) {
    BigInteger triple = k.shiftLeft(1).add(k);
    int[] digits = new int[triple.bitLength() - 2];
    for (int i = 0; i < digits.length; i++) {
      int bit = digits.length - i;
      digits[i] = Boolean.compare(triple.testBit(bit), k.testBit(bit));
    }
    return digits;
  }

  private long[] buildTable() {
    PrimeField fq = constants.fq;
    int limbCount = constants.limbCount;
    long[] table = new long[DEGREE * TABLE_SLOTS * limbCount];
    for (int k = 0; k < DEGREE; k++) {
      int re = k * TABLE_SLOTS * limbCount;
      System.arraycopy(slots, 2 * k * limbCount, table, re, 2 * limbCount);
      fq.subtract(table, re + 2 * limbCount, constants.zero, 0, table, re + limbCount);
      if (k > 0) {
        int scaled = re + 3 * limbCount;
        multiplyByXi(table, scaled, re);
        fq.subtract(table, scaled + 2 * limbCount, constants.zero, 0, table, scaled + limbCount);
      }
    }
    return table;
  }

  /** ξ is a small integer plus u, so additions suffice. */
  private void multiplyByXi(long[] table, int out, int in) {
    int limbCount = constants.limbCount;
    System.arraycopy(table, in, table, out, 2 * limbCount);
    for (int bit = Integer.highestOneBit(constants.xiReal) >> 1; bit > 0; bit >>= 1) {
      constants.fq2.add(table, out, table, out, table, out);
      if ((constants.xiReal & bit) != 0) {
        constants.fq2.add(table, out, table, out, table, in);
      }
    }
    constants.fq.subtract(table, out, table, out, table, in + limbCount);
    constants.fq.add(table, out + limbCount, table, out + limbCount, table, in);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fp12 that
        && constants == that.constants
        && Arrays.equals(slots, that.slots);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(slots);
  }
}
