package grotto.circom.interpreter;

import static grotto.circom.interpreter.Limbs.getLong;
import static grotto.circom.interpreter.Limbs.setLong;

import java.math.BigInteger;

/**
 * Arithmetic on {@link Limbs} modulo a prime below 2^255, in place in a generator's memory and with
 * circom's Montgomery radix R = 2^256. A result may overwrite an operand.
 */
final class ModularArithmetic {
  // Word indices of constants in the field library's data.
  static final int PRIME = 608 / Integer.BYTES;
  static final int R_SQUARED = 672 / Integer.BYTES;
  static final int R_CUBED = 704 / Integer.BYTES;
  static final int ZERO = 768 / Integer.BYTES;
  static final int HALF_PRIME = 1920 / Integer.BYTES;
  static final int ONE = 128 / Integer.BYTES;

  private final long p0;
  private final long p1;
  private final long p2;
  private final long p3;

  /** -1/p modulo 2^64. */
  private final long negatedInverse;

  ModularArithmetic(BigInteger prime) {
    p0 = prime.longValue();
    p1 = prime.shiftRight(64).longValue();
    p2 = prime.shiftRight(128).longValue();
    p3 = prime.shiftRight(192).longValue();
    negatedInverse = -prime.modInverse(BigInteger.ONE.shiftLeft(64)).longValue();
  }

  /** Reduces a value that is below twice the prime. */
  static void reduceOnce(int[] words, int x) {
    if (Limbs.compare(words, x, PRIME) >= 0) {
      Limbs.subtract(words, x, x, PRIME);
    }
  }

  static void add(int[] words, int result, int x, int y) {
    Limbs.add(words, result, x, y);
    reduceOnce(words, result);
  }

  static void subtract(int[] words, int result, int x, int y) {
    if (Limbs.subtract(words, result, x, y)) {
      Limbs.add(words, result, result, PRIME);
    }
  }

  /** Sets the residue of a value above {@code Long.MIN_VALUE}. */
  static void setSigned(int[] words, int result, long value) {
    Limbs.set(words, result, Math.abs(value));
    if (value < 0) {
      Limbs.subtract(words, result, PRIME, result);
    }
  }

  void toMontgomery(int[] words, int x) {
    multiply(words, x, x, R_SQUARED);
  }

  void fromMontgomery(int[] words, int x) {
    multiply(words, x, x, ONE);
  }

  /** Sets result = x·y/R. The running sum stays below 2p, so it fits in four longs. */
  void multiply(int[] words, int result, int x, int y) {
    long t0 = 0;
    long t1 = 0;
    long t2 = 0;
    long t3 = 0;
    for (int i = 0; i < Limbs.COUNT; i += 2) {
      long factor = getLong(words, y + i);
      long limb = getLong(words, x);
      long carry = multiplyAddHigh(limb, factor, t0, 0);
      t0 += limb * factor;
      long quotient = t0 * negatedInverse;
      long reductionCarry = multiplyAddHigh(p0, quotient, t0, 0);

      limb = getLong(words, x + 2);
      long sum = limb * factor + t1 + carry;
      carry = multiplyAddHigh(limb, factor, t1, carry);
      t0 = p1 * quotient + sum + reductionCarry;
      reductionCarry = multiplyAddHigh(p1, quotient, sum, reductionCarry);

      limb = getLong(words, x + 4);
      sum = limb * factor + t2 + carry;
      carry = multiplyAddHigh(limb, factor, t2, carry);
      t1 = p2 * quotient + sum + reductionCarry;
      reductionCarry = multiplyAddHigh(p2, quotient, sum, reductionCarry);

      limb = getLong(words, x + 6);
      sum = limb * factor + t3 + carry;
      carry = multiplyAddHigh(limb, factor, t3, carry);
      t2 = p3 * quotient + sum + reductionCarry;
      t3 = multiplyAddHigh(p3, quotient, sum, reductionCarry) + carry;
    }
    setLong(words, result, t0);
    setLong(words, result + 2, t1);
    setLong(words, result + 4, t2);
    setLong(words, result + 6, t3);
    reduceOnce(words, result);
  }

  /** Returns the high half of the unsigned a·b + c + d. */
  private static long multiplyAddHigh(long a, long b, long c, long d) {
    long low = a * b;
    return Math.unsignedMultiplyHigh(a, b) + carryOf(low, c) + carryOf(low + c, d);
  }

  private static long carryOf(long a, long b) {
    return ((a & b) | ((a | b) & ~(a + b))) >>> 63;
  }
}
