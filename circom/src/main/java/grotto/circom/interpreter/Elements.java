package grotto.circom.interpreter;

import java.util.Objects;

/**
 * circom's layout of a field element in ten words: a signed short value, a tag and eight limbs. A
 * short element, whose tag is not negative, is its first word. A long one is its limbs, in normal
 * or Montgomery form. Parameters are indices into the generator's memory, {@code words}.
 */
final class Elements {
  static final int WORDS = 10;
  static final int BYTES = WORDS * Integer.BYTES;
  static final int TAG = 1;
  static final int LIMBS = 2;

  static final int SHORT = 0;

  /** A short element whose limbs cache its Montgomery form. */
  static final int SHORT_MONTGOMERY = 0x40000000;

  static final int NORMAL = 0x80000000;
  static final int MONTGOMERY = 0xc0000000;

  private Elements() {}

  static boolean isShort(int[] words, int element) {
    return words[element + TAG] >= 0;
  }

  static boolean isZero(int[] words, int element) {
    return isShort(words, element)
        ? words[element] == 0
        : Limbs.bitLength(words, element + LIMBS) == 0;
  }

  static void setShort(int[] words, int element, int value) {
    words[element] = value;
    words[element + TAG] = SHORT;
  }

  /** Tags a result whose limbs are in normal form, as short if it is below 2^31. */
  static void tagNormal(int[] words, int element) {
    int high = words[element + LIMBS] >> 31;
    for (int i = 1; i < Limbs.COUNT; i++) {
      high |= words[element + LIMBS + i];
    }
    words[element] = words[element + LIMBS];
    words[element + TAG] = high == 0 ? SHORT : NORMAL;
  }

  static void copy(int[] words, int destination, int source) {
    if (isShort(words, source)) {
      setShort(words, destination, words[source]);
    } else {
      System.arraycopy(words, source, words, destination, WORDS);
    }
  }

  /** Copies in ascending order, which matters if the ranges overlap. */
  static void copyArray(int[] words, int destination, int source, int count) {
    int length = Objects.checkIndex(count, words.length / WORDS) * WORDS;
    if (destination <= source || destination >= source + length) {
      System.arraycopy(words, source, words, destination, length);
    } else {
      for (int i = 0; i < length; i++) {
        words[destination + i] = words[source + i];
      }
    }
  }
}
