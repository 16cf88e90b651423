package grotto.backend.cpu.msm;

/**
 * A split of scalars into signed digits, of at most 16 bits and as equal in width as can be. A
 * digit of width c lies in [-2^(c-1), 2^(c-1)]; a short can hold it, since only the top one reaches
 * the upper end, and not at 16 bits for either curve's r.
 *
 * <p>A window is one set of buckets. With {@link PrecomputedMultiples} it takes several consecutive
 * digits, which all have the same width.
 *
 * @param bits at least one more than the scalars have, for the last carry
 * @param count the number of windows
 */
record Windows(int bits, int count, int digitsPerWindow) {
  static final int MAX_WIDTH = 16;

  Windows(int bits, int count) {
    this(bits, count, 1);
  }

  /** Returns the position of a window's lowest bit. */
  int start(int window) {
    return window * (bits / count) + Math.min(window, bits % count);
  }

  int width(int window) {
    return start(window + 1) - start(window);
  }

  int digitWidth(int window) {
    return width(window) / digitsPerWindow;
  }

  int digitCount() {
    return count * digitsPerWindow;
  }

  /** Returns the largest magnitude of any digit. */
  int buckets() {
    return 1 << (digitWidth(0) - 1);
  }

  /** Writes the digits of scalar {@code index} to out[first], out[first + step], ... */
  void recode(long[] scalars, int index, short[] out, int first, int step) {
    long word0 = scalars[4 * index];
    long word1 = scalars[4 * index + 1];
    long word2 = scalars[4 * index + 2];
    long word3 = scalars[4 * index + 3];
    int digitCount = digitCount();
    int minWidth = bits / digitCount;
    int widerCount = bits % digitCount;
    int carry = 0;
    for (int digit = 0; digit < digitCount - 1; digit++) {
      int width = digit < widerCount ? minWidth + 1 : minWidth;
      int value = ((int) word0 & ((1 << width) - 1)) + carry;
      carry = (value + (1 << (width - 1))) >> width;
      out[first + digit * step] = (short) (value - (carry << width));
      word0 = word0 >>> width | word1 << -width;
      word1 = word1 >>> width | word2 << -width;
      word2 = word2 >>> width | word3 << -width;
      word3 >>>= width;
    }
    out[first + (digitCount - 1) * step] = (short) (word0 + carry);
  }
}
