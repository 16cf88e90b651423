package grotto.prover.format.internal;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import java.lang.foreign.MemorySegment;

/** One thread's direct-mapped cache, in heap arrays, of lookups in a {@link CoefficientTable}. */
final class CoefficientCache {
  private static final int LOG_SLOTS = 9;
  private static final int INTS = SCALAR_BYTES / Integer.BYTES;
  private static final int HASH_MULTIPLIER = 0x9e3779b9;

  private final CoefficientTable table;
  private final int[] values = new int[INTS << LOG_SLOTS];

  /** One more than the index of each slot's coefficient, or 0. */
  private final int[] indices = new int[1 << LOG_SLOTS];

  CoefficientCache(CoefficientTable table) {
    this.table = table;
  }

  /** Returns the index of the coefficient at {@code offset}, whose copy starts at copy[first]. */
  int indexOf(int[] copy, int first, MemorySegment file, long offset) {
    int slot = ((copy[first] ^ copy[first + INTS - 2]) * HASH_MULTIPLIER) >>> -LOG_SLOTS;
    int difference = 0;
    for (int i = 0; i < INTS; i++) {
      difference |= values[slot * INTS + i] ^ copy[first + i];
    }
    if (difference != 0 || indices[slot] == 0) {
      System.arraycopy(copy, first, values, slot * INTS, INTS);
      indices[slot] = table.indexOf(file, offset) + 1;
    }
    return indices[slot] - 1;
  }
}
