package grotto.backend.gpu.source;

import grotto.api.field.PrimeField;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** A prime as {@code limbs} 32-bit limbs, with its Montgomery multiplication constants. */
record Modulus(BigInteger value, int limbs) {
  static Modulus of(PrimeField field) {
    return new Modulus(field.modulus(), field.byteLength() / Integer.BYTES);
  }

  /** Returns R^exponent modulo the prime. */
  BigInteger radix(int exponent) {
    return BigInteger.ONE.shiftLeft(exponent * limbs * Integer.SIZE).mod(value);
  }

  /** Returns -1/p modulo 2^32. */
  String negativeInverse() {
    return words(value.negate().modInverse(BigInteger.ONE.shiftLeft(Integer.SIZE))).getFirst();
  }

  /** Returns whether the prime is 1 - 2^32 modulo 2^64, as that of BLS12-381's scalars is. */
  boolean allowsShortRows() {
    return value.longValue() == 1 - (1L << Integer.SIZE);
  }

  /**
   * Returns the initial accumulator value that compensates for the constants that short rows omit.
   * They total (R - 1)·(1 - 2^32).
   */
  BigInteger shortRowOffset() {
    BigInteger word = BigInteger.ONE.shiftLeft(Integer.SIZE);
    return radix(1).subtract(BigInteger.ONE).multiply(BigInteger.ONE.subtract(word)).mod(value);
  }

  /** Returns the limbs of a number, least significant first, as constants. */
  List<String> words(BigInteger number) {
    return IntStream.range(0, limbs)
        .mapToObj(i -> "0x" + Integer.toHexString(number.shiftRight(i * Integer.SIZE).intValue()))
        .toList();
  }

  /** Returns the macros that {@code field.h} expects. */
  String definitions() {
    return """
    #define LIMBS %s
    #define MODULUS_BITS %s
    #define MODULUS {%s}
    #define RADIX {%s}
    #define RADIX_SQUARED {%s}
    #define NEGATIVE_INVERSE %su
    """
        .formatted(
            limbs,
            value.bitLength(),
            String.join(", ", words(value)),
            String.join(", ", words(radix(1))),
            String.join(", ", words(radix(2))),
            negativeInverse());
  }
}
