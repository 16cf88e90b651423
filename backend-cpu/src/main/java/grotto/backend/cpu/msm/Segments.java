package grotto.backend.cpu.msm;

import java.util.Arrays;

/**
 * Entries (see {@link BatchAffineAdder#select}) grouped by key, by a counting sort: {@link #reset},
 * {@link #countKey} every entry's key, {@link #computeOffsets}, then {@link #scatterEntry} every
 * entry.
 */
final class Segments {
  /** Takes entries with their keys. */
  interface Sink {
    void accept(int key, int entry);
  }

  /** Emits the same entries on every call. */
  interface Source {
    void emit(Sink sink);
  }

  /** The number of entries that {@link #copyEntries} copies. */
  static final int LOOKAHEAD = 16;

  private int keyCount;
  private int[] bounds = new int[0];
  private int[] entries = new int[0];

  /** Does the whole sort. */
  void sort(int keyCount, Source source) {
    reset(keyCount);
    source.emit((key, _) -> countKey(key));
    computeOffsets();
    source.emit(this::scatterEntry);
  }

  /**
   * Views the entries of {@code source} between the fractions {@code from} and {@code to}, and
   * returns how many of its keys come before key 0 here. The memory is shared, so this must not
   * sort afterwards.
   */
  int setView(Segments source, double from, double to) {
    int start = (int) (from * source.size());
    int end = (int) (to * source.size());
    int first = source.keyAt(start);
    reset(source.keyAt(Math.max(start, end - 1)) - first + 1);
    System.arraycopy(source.bounds, first, bounds, 0, keyCount);
    bounds[0] = start;
    bounds[keyCount] = end;
    entries = source.entries;
    return first;
  }

  /** Returns the last key whose entries start at or before a position. */
  private int keyAt(int position) {
    int key = 0;
    for (int step = Integer.highestOneBit(keyCount); step > 0; step /= 2) {
      key += key + step < keyCount && bounds[key + step] <= position ? step : 0;
    }
    return key;
  }

  void reset(int keyCount) {
    this.keyCount = keyCount;
    if (bounds.length < keyCount + 2) {
      bounds = new int[keyCount + 2];
    }
    Arrays.fill(bounds, 0, keyCount + 2, 0);
  }

  void countKey(int key) {
    bounds[key + 2]++;
  }

  void computeOffsets() {
    for (int key = 0; key < keyCount; key++) {
      bounds[key + 2] += bounds[key + 1];
    }
    if (entries.length < bounds[keyCount + 1] + LOOKAHEAD) {
      entries = new int[bounds[keyCount + 1] + bounds[keyCount + 1] / 16 + LOOKAHEAD];
    }
  }

  void scatterEntry(int key, int entry) {
    entries[bounds[key + 1]++] = entry;
  }

  /**
   * Counts the key firstKey + |d| - 1 for each of {@code count} digits d that is not zero. The loop
   * has no calls, since a short run executes it without inlining.
   */
  void countDigits(int firstKey, short[] digits, int offset, int count) {
    int[] counts = bounds;
    for (int i = offset; i < offset + count; i++) {
      int digit = digits[i];
      if (digit != 0) {
        counts[firstKey + ((digit ^ (digit >> 31)) - (digit >> 31)) + 1]++;
      }
    }
  }

  /**
   * Scatters firstPoint + points[i], negated for a negative digit, as {@link #countDigits} counted.
   */
  void scatterDigits(
      int firstKey, short[] digits, int offset, int count, int[] points, int firstPoint) {
    int[] positions = bounds;
    int[] out = entries;
    for (int i = 0; i < count; i++) {
      int digit = digits[offset + i];
      if (digit != 0) {
        int magnitude = (digit ^ (digit >> 31)) - (digit >> 31);
        out[positions[firstKey + magnitude]++] =
            (firstPoint + points[i]) | (digit & Integer.MIN_VALUE);
      }
    }
  }

  int keyCount() {
    return keyCount;
  }

  /** Returns the number of entries. */
  int size() {
    return bounds[keyCount] - bounds[0];
  }

  /** Returns the position of a key's first entry; its entries end where the next key's start. */
  int start(int key) {
    return bounds[key];
  }

  int entry(int position) {
    return entries[position];
  }

  /** Copies {@link #LOOKAHEAD} entries; those after the last one are unspecified. */
  void copyEntries(int position, int[] out, int at) {
    System.arraycopy(entries, position, out, at, LOOKAHEAD);
  }
}
