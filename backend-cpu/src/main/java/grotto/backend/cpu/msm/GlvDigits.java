package grotto.backend.cpu.msm;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.backend.cpu.field.TransposeBuffer.WORD;

import grotto.api.curve.Group;
import grotto.api.internal.Endomorphism;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Scalars as k1 + k2·λ, with each half in signed digits of {@link #WIDTH} bits. */
final class GlvDigits {
  static final int WIDTH = 4;
  static final int MAX_MAGNITUDE = 1 << (WIDTH - 1);
  static final int MAX_WINDOWS = (Endomorphism.HALF_BITS + 1) / WIDTH;

  private static final int WORDS = SCALAR_BYTES / Long.BYTES;

  private final Endomorphism endomorphism;
  private final long[] modulus = new long[WORDS];
  private final long[] words = new long[WORDS];
  private final ByteBuffer bigEndian = ByteBuffer.allocate(SCALAR_BYTES);
  private final byte[] digits;
  private final byte[] windowCounts;

  GlvDigits(Group group, int capacity) {
    endomorphism = Endomorphism.of(group);
    BigInteger r = group.curve().fr().modulus();
    Arrays.setAll(modulus, word -> r.shiftRight(Long.SIZE * word).longValue());
    digits = new byte[capacity * 2 * MAX_WINDOWS];
    windowCounts = new byte[capacity];
  }

  /** Returns a digit of k1 if {@code half} is 0, or of k2 if it is 1. */
  int get(int term, int window, int half) {
    return digits[(term * MAX_WINDOWS + window) * 2 + half];
  }

  /** Returns the number of windows of the longer half, which is 0 for the scalar 0. */
  int windowCount(int term) {
    return windowCounts[term];
  }

  /** Stores the digits of scalars[index] as {@code term}, and returns its {@link #windowCount}. */
  int recode(int term, MemorySegment scalars, long index) {
    MemorySegment.copy(scalars, WORD, index * SCALAR_BYTES, words, 0, WORDS);
    int offset = term * MAX_WINDOWS * 2;
    Arrays.fill(digits, offset, offset + MAX_WINDOWS * 2, (byte) 0);
    int windowCount;
    if ((words[1] | words[2] | words[3]) == 0) {
      windowCount = recodeHalf(offset, words[0], 0, 1);
    } else if (Arrays.equals(words, 1, WORDS, modulus, 1, WORDS)) {
      windowCount = recodeHalf(offset, modulus[0] - words[0], 0, -1);
    } else {
      for (int word = 0; word < WORDS; word++) {
        bigEndian.putLong((WORDS - 1 - word) * Long.BYTES, words[word]);
      }
      var halves = endomorphism.decompose(new BigInteger(1, bigEndian.array()));
      windowCount = Math.max(recodeHalf(offset, halves.k1()), recodeHalf(offset + 1, halves.k2()));
    }
    windowCounts[term] = (byte) windowCount;
    return windowCount;
  }

  private int recodeHalf(int offset, BigInteger half) {
    BigInteger magnitude = half.abs();
    return recodeHalf(
        offset, magnitude.longValue(), magnitude.shiftRight(Long.SIZE).longValue(), half.signum());
  }

  /** Digits of the magnitude lie in [-7, 8], so one below 2^127 has no carry out of 128 bits. */
  private int recodeHalf(int offset, long low, long high, int sign) {
    int window = 0;
    for (int carry = 0; (low | high | carry) != 0; window++) {
      int value = (int) (low & ((1 << WIDTH) - 1)) + carry;
      carry = (value + MAX_MAGNITUDE - 1) >> WIDTH;
      digits[offset + 2 * window] = (byte) (sign * (value - (carry << WIDTH)));
      low = low >>> WIDTH | high << -WIDTH;
      high >>>= WIDTH;
    }
    return window;
  }
}
