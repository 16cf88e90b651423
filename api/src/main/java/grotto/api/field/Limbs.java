package grotto.api.field;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteOrder;

/**
 * Montgomery arithmetic on unsaturated limbs, with R = 2^(count·bits) above 16p. Inputs and results
 * are fully reduced, and a result may overwrite an input. The subclasses are generated.
 */
abstract class Limbs {
  static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  final int count;
  final int bits;
  final long negativeInverse;

  /** The most products that {@link #dot} can sum: below p·R in all, and 2^63 in each column. */
  final int maxDotLength;

  Limbs(BigInteger modulus, int count, int bits) {
    if (modulus.bitLength() + 4 > count * bits) {
      throw new IllegalArgumentException(
          "a modulus of "
              + modulus.bitLength()
              + " bits does not fit count="
              + count
              + " limbs of bits="
              + bits);
    }
    this.count = count;
    this.bits = bits;
    this.maxDotLength = 1 << Math.min(count * bits - modulus.bitLength(), 59 - bits);
    this.negativeInverse = -modulus.modInverse(BigInteger.ONE.shiftLeft(Long.SIZE)).longValue();
  }

  final long limb(BigInteger value, int index) {
    return value.shiftRight(index * bits).longValue() & ((1L << bits) - 1);
  }

  abstract void add(long[] out, int o, long[] a, int i, long[] b, int j);

  abstract void subtract(long[] out, int o, long[] a, int i, long[] b, int j);

  abstract void multiply(long[] out, int o, long[] a, int i, long[] b, int j);

  abstract void square(long[] out, int o, long[] a, int i);

  abstract void dot(long[] out, int o, long[] a, long[] b, int[] indices, int from, int to);

  /** Splits a little-endian integer into limbs, and returns whether it is below the modulus. */
  abstract boolean unpack(long[] out, int o, MemorySegment bytes, long offset);

  /** Writes a/R as a little-endian integer. */
  abstract void reduceAndPack(MemorySegment bytes, long offset, long[] a, int i);
}
