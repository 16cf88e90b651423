package grotto.circom.witness;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The input signals of a generator from circom 2.0.0 to 2.0.3, read from its memory after {@code
 * init}. These releases export no signal sizes and check no index, so an array of the wrong length
 * would overwrite the next signal. Inputs are contiguous, so their offsets determine their sizes.
 */
final class LegacyInputTable {
  /** Words from the shared buffer to a hash table of (64-bit name hash, signal offset) entries. */
  private static final int TABLE_OFFSET = 10;

  private static final int ENTRY_WORDS = 3;
  private static final int ENTRY_COUNT = 256;

  /** Words from the hash table to the number of input values that are not yet set. */
  private static final int COUNTER_OFFSET = 1280;

  private final Map<Long, Integer> offsetsByHash = new HashMap<>();
  private final NavigableSet<Integer> boundaries = new TreeSet<>();
  private final int inputCount;

  LegacyInputTable(int[] memory, int bufferAddress) {
    int table = bufferAddress / Integer.BYTES + TABLE_OFFSET;
    inputCount = memory[table + COUNTER_OFFSET];
    for (int entry = table; entry < table + ENTRY_COUNT * ENTRY_WORDS; entry += ENTRY_WORDS) {
      long hash = Integer.toUnsignedLong(memory[entry]) | (long) memory[entry + 1] << 32;
      if (hash != 0) {
        offsetsByHash.put(hash, memory[entry + 2]);
        boundaries.add(memory[entry + 2]);
      }
    }
    if (!boundaries.isEmpty()) {
      boundaries.add(boundaries.first() + inputCount);
    }
  }

  int inputCount() {
    return inputCount;
  }

  /** Returns the number of values in the signal whose name has {@code hash}, or 0 if unknown. */
  int getSignalSize(long hash) {
    Integer offset = offsetsByHash.get(hash);
    if (offset == null) {
      return 0;
    }
    Integer end = boundaries.higher(offset);
    return end == null ? 0 : end - offset;
  }
}
