package grotto.backend.gpu.msm;

/**
 * How scalars are decomposed into signed digits; see {@code digits.c}.
 *
 * @param copies the copies of the bases, each 2^shift times the one before
 * @param sets the windows in each copy's {@code shift} bits, each with its own set of buckets
 */
record Windows(int copies, int shift, int sets) {
  static final int MAX_WINDOW_BITS = 24;

  /** Returns the number of scalar bits per copy, for {@code copies} copies. */
  static int shift(int scalarBits, int copies) {
    return Math.ceilDiv(scalarBits, copies);
  }

  int narrowBits() {
    return shift / sets;
  }

  /** Returns the number of leading windows that are one bit wider than the others. */
  int wideWindowCount() {
    return shift % sets;
  }

  int start(int set) {
    return set * narrowBits() + Math.min(set, wideWindowCount());
  }

  /** Returns the logarithm of the number of buckets in a set. */
  int bucketBits(int set) {
    return start(set + 1) - start(set) - 1;
  }

  /** Returns the number of buckets in all sets. */
  long buckets() {
    return (long) (sets + wideWindowCount()) << (narrowBits() - 1);
  }
}
