package grotto.circom.interpreter;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * Unsigned 256-bit integers as eight little-endian words at an index of {@code words}. Unless a
 * method says otherwise, its result may overwrite an operand.
 */
final class Limbs {
  static final int COUNT = 8;
  private static final long MASK = 0xffffffffL;

  private Limbs() {}

  static long getLong(int[] words, int index) {
    return (words[index] & MASK) | (long) words[index + 1] << 32;
  }

  static void setLong(int[] words, int index, long value) {
    words[index] = (int) value;
    words[index + 1] = (int) (value >>> 32);
  }

  /** Sets an unsigned 64-bit value. */
  static void set(int[] words, int result, long value) {
    setLong(words, result, value);
    for (int i = 2; i < COUNT; i++) {
      words[result + i] = 0;
    }
  }

  static void set(int[] words, int result, BigInteger value) {
    byte[] bytes = value.toByteArray();
    set(words, result, 0);
    for (int i = 0; i < Math.min(bytes.length, COUNT * Integer.BYTES); i++) {
      words[result + i / Integer.BYTES] |= (bytes[bytes.length - 1 - i] & 0xff) << (i * Byte.SIZE);
    }
  }

  static BigInteger toBigInteger(int[] words, int x) {
    ByteBuffer bytes = ByteBuffer.allocate(COUNT * Integer.BYTES);
    for (int i = COUNT - 1; i >= 0; i--) {
      bytes.putInt(words[x + i]);
    }
    return new BigInteger(1, bytes.array());
  }

  static void copy(int[] words, int result, int x) {
    System.arraycopy(words, x, words, result, COUNT);
  }

  static int bitLength(int[] words, int x) {
    for (int i = COUNT - 1; i >= 0; i--) {
      if (words[x + i] != 0) {
        return (i + 1) * Integer.SIZE - Integer.numberOfLeadingZeros(words[x + i]);
      }
    }
    return 0;
  }

  /** Returns k if x is 2^k, and otherwise -1. */
  static int findExactLog2(int[] words, int x) {
    int bitCount = 0;
    for (int i = 0; i < COUNT; i++) {
      bitCount += Integer.bitCount(words[x + i]);
    }
    return bitCount == 1 ? bitLength(words, x) - 1 : -1;
  }

  static int compare(int[] words, int x, int y) {
    for (int i = COUNT - 1; i >= 0; i--) {
      if (words[x + i] != words[y + i]) {
        return Integer.compareUnsigned(words[x + i], words[y + i]);
      }
    }
    return 0;
  }

  /** Adds modulo 2^256. */
  static void add(int[] words, int result, int x, int y) {
    long sum = 0;
    for (int i = 0; i < COUNT; i++) {
      sum = (sum >>> 32) + (words[x + i] & MASK) + (words[y + i] & MASK);
      words[result + i] = (int) sum;
    }
  }

  /** Subtracts modulo 2^256, and returns whether x is less than y. */
  static boolean subtract(int[] words, int result, int x, int y) {
    long difference = 0;
    for (int i = 0; i < COUNT; i++) {
      difference = (difference >> 32) + (words[x + i] & MASK) - (words[y + i] & MASK);
      words[result + i] = (int) difference;
    }
    return difference < 0;
  }

  /** Multiplies factors of the given word counts, whose product is below 2^256. No aliasing. */
  static void multiply(int[] words, int result, int x, int xCount, int y, int yCount) {
    set(words, result, 0);
    for (int i = 0; i < xCount; i++) {
      long factor = words[x + i] & MASK;
      long sum = 0;
      for (int j = 0; j < yCount; j++) {
        sum = (sum >>> 32) + factor * (words[y + j] & MASK) + (words[result + i + j] & MASK);
        words[result + i + j] = (int) sum;
      }
      if (i + yCount < COUNT) {
        words[result + i + yCount] = (int) (sum >>> 32);
      }
    }
  }

  /** Shifts left modulo 2^256, by 0 to 255 bits. */
  static void shiftLeft(int[] words, int result, int x, int distance) {
    int offset = distance / Integer.SIZE;
    for (int i = COUNT - 1; i >= 0; i--) {
      long high = i >= offset ? words[x + i - offset] : 0;
      long low = i > offset ? words[x + i - offset - 1] & MASK : 0;
      words[result + i] = (int) ((high << 32 | low) << (distance & 31) >>> 32);
    }
  }

  /** Shifts right by 0 to 255 bits. */
  static void shiftRight(int[] words, int result, int x, int distance) {
    int offset = distance / Integer.SIZE;
    for (int i = 0; i < COUNT; i++) {
      long low = i + offset < COUNT ? words[x + i + offset] & MASK : 0;
      long high = i + offset + 1 < COUNT ? words[x + i + offset + 1] : 0;
      words[result + i] = (int) ((high << 32 | low) >>> (distance & 31));
    }
  }
}
