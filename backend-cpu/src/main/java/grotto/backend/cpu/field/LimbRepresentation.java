package grotto.backend.cpu.field;

import static grotto.backend.cpu.field.Batches.LANES;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The representation of a prime field in batches: as signed limbs in doubles, 6 of 44 bits or 8 of
 * 48. A block is limb 0 of {@link Batches#LANES} elements, then their limb 1, and so on.
 */
public final class LimbRepresentation {
  final PrimeField field;
  final int limbs;
  final int width;
  final double[] modulus;

  /** -1/p modulo 2^width. */
  final double negatedInverse;

  private final Element montgomery;
  private final Element inverseMontgomery;
  private final Element inverseFileRadix;

  LimbRepresentation(PrimeField field) {
    BigInteger p = field.modulus();
    this.field = field;
    this.limbs = p.bitLength() < 256 ? 6 : 8;
    this.width = p.bitLength() < 256 ? 44 : 48;
    this.modulus = split(p);
    this.negatedInverse = split(p.modInverse(BigInteger.ONE.shiftLeft(width)).negate())[0];
    this.montgomery = field.reduce(BigInteger.ONE.shiftLeft(limbs * width));
    this.inverseMontgomery = montgomery.inverse();
    this.inverseFileRadix = inverseMontgomery.multiply(field.of(rootOfExcess()).square());
  }

  /** Returns the field. */
  public PrimeField field() {
    return field;
  }

  /** Returns R = 2^(limbs·width). Every product is divided by it. */
  public Element montgomery() {
    return montgomery;
  }

  /** Returns 1/R. */
  public Element inverseMontgomery() {
    return inverseMontgomery;
  }

  /** Returns the square root of R over 2^(64·words), the radix of Montgomery form in files. */
  public int rootOfExcess() {
    return 1 << (limbs * width % Long.SIZE / 2);
  }

  /** Returns the inverse of that radix. */
  public Element inverseFileRadix() {
    return inverseFileRadix;
  }

  /** Returns the number of 64-bit words in a canonical form. */
  public int words() {
    return limbs * width / Long.SIZE;
  }

  /** Returns the number of doubles in a block. */
  public int blockSize() {
    return limbs * LANES;
  }

  /** Returns a block that multiplies every lane by {@code value}: it holds value·R. */
  public double[] factor(Element value) {
    double[] parts = split(value.multiply(montgomery));
    return block(_ -> parts);
  }

  /** Returns a block that multiplies each lane by its own value. */
  public double[] factors(IntFunction<Element> valueOfLane) {
    return block(lane -> split(valueOfLane.apply(lane).multiply(montgomery)));
  }

  /** Returns the limbs of each value·R, one value after another. */
  public double[] weights(List<Element> values) {
    return values.stream()
        .flatMapToDouble(value -> Arrays.stream(split(value.multiply(montgomery))))
        .toArray();
  }

  private double[] block(IntFunction<double[]> limbsOfLane) {
    double[] block = new double[blockSize()];
    for (int lane = 0; lane < LANES; lane++) {
      double[] parts = limbsOfLane.apply(lane);
      for (int j = 0; j < limbs; j++) {
        block[j * LANES + lane] = parts[j];
      }
    }
    return block;
  }

  /** Returns the balanced limbs of the residue that is nearest to zero. */
  double[] split(Element value) {
    BigInteger least = value.toBigInteger();
    boolean upperHalf = least.shiftLeft(1).compareTo(field.modulus()) > 0;
    return split(upperHalf ? least.subtract(field.modulus()) : least);
  }

  double[] split(BigInteger value) {
    double[] parts = new double[limbs];
    for (int j = 0; j < limbs; j++) {
      long low = value.longValue();
      long limb = j == limbs - 1 ? low : low << -width >> -width;
      parts[j] = (double) limb;
      value = value.subtract(BigInteger.valueOf(limb)).shiftRight(width);
    }
    return parts;
  }
}
