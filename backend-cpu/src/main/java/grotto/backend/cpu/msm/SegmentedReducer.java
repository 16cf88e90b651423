package grotto.backend.cpu.msm;

import static grotto.backend.cpu.field.BatchField.CAPACITY;
import static grotto.backend.cpu.msm.Segments.LOOKAHEAD;

import grotto.api.curve.Group;
import grotto.backend.cpu.field.KernelMode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Sums the points of every segment. Filling buckets, reducing them, masked sums and fixed-base
 * multiples are all this one task.
 *
 * <p>Each lane of an {@link BatchAffineAdder} takes one chunk of a segment, so no two lanes write
 * one bucket. Chunks run longest first, which keeps the active lanes at the front and the batches
 * full. A segment longer than the mean per lane is split, and its partial sums are reduced
 * recursively, so skewed scalars cost no more than uniform ones.
 */
final class SegmentedReducer {
  /**
   * Slots for partial sums. Splitting makes at most 2·CAPACITY at first, and each later level has
   * at most two thirds as many as the one before.
   */
  private static final int PARTIAL_SUM_SLOTS = 6 * CAPACITY;

  private final BatchAffineAdder adder;
  private final int slotBytes;
  private final Segments byLength = new Segments();
  private final Segments partialSums = new Segments();
  private final int[] laneStarts = new int[CAPACITY];
  private final int[] laneLengths = new int[CAPACITY];
  private final int[] laneSlots = new int[CAPACITY];

  /** Each lane's next entries: in the sorted list, every lane would read from another page. */
  private final int[] lookahead = new int[CAPACITY * LOOKAHEAD];

  // The segments that were split: their own slots, and the first slots of their chunks.
  private final int[] splitSlots = new int[CAPACITY + 1];
  private final int[] splitBounds = new int[CAPACITY + 2];

  private int[] chunkStarts = new int[0];
  private int[] chunkLengths = new int[0];
  private int[] chunkSlots = new int[0];
  private int chunkCount;
  private int splitCount;

  SegmentedReducer(Group group, KernelMode mode) {
    adder = new BatchAffineAdder(group, mode);
    // A proof ends in G2, and a smaller table would stay allocated until a full collection.
    slotBytes = group.curve().g2().pointBytes();
  }

  /** Returns the adder, which is free between calls of {@link #sum}. */
  BatchAffineAdder adder() {
    return adder;
  }

  /** Sets slot k of out to the sum of the table's points that key k has entries for. */
  void sum(MemorySegment table, Segments segments, PointBuffer out) {
    int keys = segments.keyCount();
    // Tasks have about a power of two of keys. One size serves all, since growing leaves garbage.
    int slots = (keys + CAPACITY / 2) | (CAPACITY - 1);
    slots += Math.min(PARTIAL_SUM_SLOTS, 3 * segments.size());
    out.reserve(slots, slotBytes);
    Arrays.fill(out.finite, 0, keys, false);
    if (chunkStarts.length < slots) {
      chunkStarts = new int[slots];
      chunkLengths = new int[slots];
      chunkSlots = new int[slots];
    }
    splitBounds[0] = keys;
    splitSegments(segments, true);
    sumChunks(table, segments, out);
    while (splitCount > 0) {
      collectPartialSums(out.finite);
      splitBounds[0] = splitBounds[splitCount];
      splitSegments(partialSums, false);
      sumChunks(out.table, partialSums, out);
    }
  }

  private static int maxChunkLength(Segments segments) {
    return Math.max(2, Math.ceilDiv(segments.size(), CAPACITY));
  }

  /** Lists the chunks. At the first level a key is its own slot; later, it indexes splitSlots. */
  private void splitSegments(Segments segments, boolean firstLevel) {
    int maxLength = maxChunkLength(segments);
    chunkCount = 0;
    splitCount = 0;
    for (int key = 0; key < segments.keyCount(); key++) {
      int start = segments.start(key);
      int end = segments.start(key + 1);
      int slot = firstLevel ? key : splitSlots[key];
      if (end - start > maxLength) {
        int nextSlot = splitBounds[splitCount];
        for (; start < end; start += maxLength) {
          addChunk(start, Math.min(maxLength, end - start), nextSlot++);
        }
        splitSlots[splitCount++] = slot;
        splitBounds[splitCount] = nextSlot;
      } else if (end > start) {
        addChunk(start, end - start, slot);
      }
    }
  }

  private void addChunk(int start, int length, int slot) {
    chunkStarts[chunkCount] = start;
    chunkLengths[chunkCount] = length;
    chunkSlots[chunkCount++] = slot;
  }

  private void collectPartialSums(boolean[] finite) {
    partialSums.sort(
        splitCount,
        sink -> {
          for (int split = 0; split < splitCount; split++) {
            for (int slot = splitBounds[split]; slot < splitBounds[split + 1]; slot++) {
              if (finite[slot]) {
                sink.accept(split, slot);
              }
            }
          }
        });
  }

  private void sumChunks(MemorySegment table, Segments segments, PointBuffer out) {
    sortChunks(maxChunkLength(segments));
    for (int first = 0; first < chunkCount; first += CAPACITY) {
      int lanes = Math.min(CAPACITY, chunkCount - first);
      assignLanes(first, lanes);
      select(segments, 0, lanes);
      adder.start(table, lanes);
      for (int step = 1; lanes > 0; step++) {
        int active = lanes;
        while (active > 0 && laneLengths[active - 1] == step) {
          active--;
        }
        if (active < lanes) {
          adder.store(active, lanes, laneSlots, out.table, out.finite);
        }
        lanes = active;
        if (lanes > 0) {
          select(segments, step, lanes);
          adder.add(table, lanes);
        }
      }
    }
  }

  private void sortChunks(int maxLength) {
    byLength.reset(maxLength);
    for (int chunk = 0; chunk < chunkCount; chunk++) {
      byLength.countKey(maxLength - chunkLengths[chunk]);
    }
    byLength.computeOffsets();
    for (int chunk = 0; chunk < chunkCount; chunk++) {
      byLength.scatterEntry(maxLength - chunkLengths[chunk], chunk);
    }
  }

  private void assignLanes(int first, int lanes) {
    for (int lane = 0; lane < lanes; lane++) {
      int chunk = byLength.entry(first + lane);
      laneStarts[lane] = chunkStarts[chunk];
      laneLengths[lane] = chunkLengths[chunk];
      laneSlots[lane] = chunkSlots[chunk];
    }
  }

  private void select(Segments segments, int step, int lanes) {
    for (int lane = 0; step % LOOKAHEAD == 0 && lane < lanes; lane++) {
      segments.copyEntries(laneStarts[lane] + step, lookahead, lane * LOOKAHEAD);
    }
    for (int lane = 0; lane < lanes; lane++) {
      adder.select(lane, lookahead[lane * LOOKAHEAD + step % LOOKAHEAD]);
    }
  }
}
