package grotto.backend.cpu.msm;

import grotto.api.curve.Group;
import grotto.api.curve.Point;

/**
 * Turns the buckets of a run of windows into Σ digit·bucket.
 *
 * <p>A running sum would be a chain, with nothing to batch. So a digit is split into a low and a
 * high half, and each bucket is added once to the sum for its low half and once to that for its
 * high half: the same two additions a bucket. Those few sums are then added up by bit.
 */
final class BucketReduction {
  private final Windows windows;
  private final int first;
  private final int count;
  private final int skipped;
  private final int buckets;
  private final int keyBits;
  private final int lowBits;

  /** Each window has this many sums for low halves, followed by as many for high halves. */
  private final int halves;

  /**
   * Covers some buckets of a task's windows. Only a task of one window may have {@code skipped}
   * above 0.
   */
  BucketReduction(Windows windows, MsmPlan.Task task, int skipped, int buckets) {
    this.windows = windows;
    this.first = task.first();
    this.count = task.end() - first;
    this.skipped = skipped;
    this.buckets = buckets;
    this.keyBits = Integer.SIZE - Integer.numberOfLeadingZeros(buckets / count - 1);
    this.lowBits = keyBits / 2 + 1;
    this.halves = 1 << lowBits;
  }

  /**
   * Reads the buckets from scratch.sums, where digit skipped + d of window w is slot w·2^keyBits +
   * d - 1.
   */
  Point computeWeightedSum(MsmScratch scratch, Group group) {
    sumByBit(scratch, group);
    Point total = group.infinity();
    for (int bit = bit(count) - 1; bit >= 0; bit--) {
      total = (total.isInfinity() ? total : total.twice()).add(scratch.readSum(group, bit));
    }
    return total;
  }

  /** Replaces the buckets by the sum, in slot k, of those whose weight has bit k. */
  void sumByBit(MsmScratch scratch, Group group) {
    SegmentedReducer reducer = scratch.reducer(group);
    scratch.segments.sort(2 * halves * count, sink -> byHalves(scratch.sums.finite, sink));
    reducer.sum(scratch.sums.table, scratch.segments, scratch.partialSums);
    scratch.segments.sort(bit(count), sink -> byBits(scratch.partialSums.finite, sink));
    reducer.sum(scratch.partialSums.table, scratch.segments, scratch.sums);
  }

  private int bit(int window) {
    return windows.start(first + window) - windows.start(first);
  }

  private void byHalves(boolean[] finite, Segments.Sink sink) {
    for (int slot = 0; slot < buckets; slot++) {
      if (finite[slot]) {
        int firstKey = 2 * halves * (slot >> keyBits);
        int digit = (slot & ((1 << keyBits) - 1)) + 1;
        if ((digit & (halves - 1)) != 0) {
          sink.accept(firstKey + (digit & (halves - 1)), slot);
        }
        if (digit >= halves || skipped > 0) {
          sink.accept(firstKey + halves + (digit >> lowBits), slot);
        }
      }
    }
  }

  private void byBits(boolean[] finite, Segments.Sink sink) {
    for (int slot = 0; slot < 2 * halves * count; slot++) {
      if (finite[slot]) {
        int lowest = bit(slot >> (lowBits + 1));
        int half = slot & (halves - 1);
        int weight = (slot & halves) == 0 ? half : skipped + (half << lowBits);
        for (; weight != 0; weight &= weight - 1) {
          sink.accept(lowest + Integer.numberOfTrailingZeros(weight), slot);
        }
      }
    }
  }
}
