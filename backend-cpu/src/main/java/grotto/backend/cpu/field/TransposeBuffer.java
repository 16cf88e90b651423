package grotto.backend.cpu.field;

import static grotto.backend.cpu.field.Batches.LANES;
import static grotto.backend.cpu.host.HostAllocator.CACHE_LINE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Moves items between memory, where each is a run of little-endian words, and batches, where each
 * is a lane. An item is one or more elements: a scalar, or the coefficients of a point.
 */
public final class TransposeBuffer {
  /** A word of an item. */
  public static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  /** The maximum number of blocks in one copy, chosen to fit the L1 cache. */
  public static final int RUN_BLOCKS = 16;

  /** The byte offset in memory of each lane's item, for the caller to fill. */
  public final long[] offsets;

  /** The 1 or -1 for each lane that {@link #unpackSigned} applies, for the caller to fill. */
  public final double[] signs;

  private final Batches batches;
  private final int elementWords;
  private final int itemWords;
  private final long[] words;
  private final long[] runs;
  private final double[] ones;

  @SuppressWarnings("UnusedVariable") // Prevents elimination of the prefetch loads.
  private long prefetchSink;

  /**
   * Holds {@code capacity} items, a multiple of {@link Batches#LANES}, of {@code elements} elements
   * each.
   */
  public TransposeBuffer(Batches batches, int elements, int capacity) {
    this.batches = batches;
    elementWords = batches.representation().words();
    itemWords = elements * elementWords;
    words = new long[capacity * itemWords];
    runs = new long[RUN_BLOCKS * LANES * itemWords];
    offsets = new long[capacity];
    ones = new double[capacity];
    Arrays.fill(ones, 1);
    signs = ones.clone();
  }

  /** Reads consecutive items into the first lanes. */
  public void read(MemorySegment memory, long first, int count) {
    for (int lane = 0; lane < count; lane += RUN_BLOCKS * LANES) {
      int length = Math.min(RUN_BLOCKS * LANES, count - lane);
      copyIn(memory, first + lane, 0, length);
      transposeIn(lane * itemWords, 1, LANES, Batches.blocksFor(length));
    }
  }

  /** Writes the first lanes as consecutive items. */
  public void write(MemorySegment memory, long first, int count) {
    for (int lane = 0; lane < count; lane += RUN_BLOCKS * LANES) {
      int length = Math.min(RUN_BLOCKS * LANES, count - lane);
      transposeOut(lane * itemWords, 1, LANES, Batches.blocksFor(length));
      copyOut(memory, first + lane, 0, length);
    }
  }

  /**
   * Reads up to {@link #RUN_BLOCKS} blocks. Lane k of block b is the item first + k·laneStep +
   * b·blockStep, and one of the two steps is 1.
   */
  public void read(MemorySegment memory, long first, long laneStep, long blockStep, int blocks) {
    if (laneStep == 1) {
      for (int block = 0; block < blocks; block++) {
        copyIn(memory, first + block * blockStep, block * LANES, LANES);
      }
      transposeIn(0, 1, LANES, blocks);
    } else {
      for (int lane = 0; lane < LANES; lane++) {
        copyIn(memory, first + lane * laneStep, lane * blocks, blocks);
      }
      transposeIn(0, blocks, 1, blocks);
    }
  }

  /** Writes what the {@code read} with the same arguments reads. */
  public void write(MemorySegment memory, long first, long laneStep, long blockStep, int blocks) {
    if (laneStep == 1) {
      transposeOut(0, 1, LANES, blocks);
      for (int block = 0; block < blocks; block++) {
        copyOut(memory, first + block * blockStep, block * LANES, LANES);
      }
    } else {
      transposeOut(0, blocks, 1, blocks);
      for (int lane = 0; lane < LANES; lane++) {
        copyOut(memory, first + lane * laneStep, lane * blocks, blocks);
      }
    }
  }

  private void copyIn(MemorySegment memory, long item, int index, int count) {
    long offset = item * itemWords * Long.BYTES;
    MemorySegment.copy(memory, WORD, offset, runs, index * itemWords, count * itemWords);
  }

  private void copyOut(MemorySegment memory, long item, int index, int count) {
    long offset = item * itemWords * Long.BYTES;
    MemorySegment.copy(runs, index * itemWords, memory, WORD, offset, count * itemWords);
  }

  /**
   * Moves items into lanes from {@link #runs}, where the strides are laneStep and blockStep items.
   */
  private void transposeIn(int firstWord, int laneStep, int blockStep, int blocks) {
    int step = laneStep * itemWords;
    for (int row = 0, block = 0, word = 0; row < blocks * itemWords; row += 4) {
      int from = block * blockStep * itemWords + word;
      int to = firstWord + row * LANES;
      for (int lane = 0; lane < LANES; lane++, from += step) {
        words[to + lane] = runs[from];
        words[to + lane + LANES] = runs[from + 1];
        words[to + lane + 2 * LANES] = runs[from + 2];
        words[to + lane + 3 * LANES] = runs[from + 3];
      }
      if ((word += 4) == itemWords) {
        word = 0;
        block++;
      }
    }
  }

  private void transposeOut(int firstWord, int laneStep, int blockStep, int blocks) {
    int step = laneStep * itemWords;
    for (int row = 0, block = 0, word = 0; row < blocks * itemWords; row += 4) {
      int to = block * blockStep * itemWords + word;
      int from = firstWord + row * LANES;
      for (int lane = 0; lane < LANES; lane++, to += step) {
        runs[to] = words[from + lane];
        runs[to + 1] = words[from + lane + LANES];
        runs[to + 2] = words[from + lane + 2 * LANES];
        runs[to + 3] = words[from + lane + 3 * LANES];
      }
      if ((word += 4) == itemWords) {
        word = 0;
        block++;
      }
    }
  }

  /**
   * Loads scattered items into the cache. Java has no prefetch instruction, but a loop this short
   * keeps many more misses in flight than {@link #gather} does.
   */
  public void prefetch(MemorySegment memory, int count) {
    long sum = 0;
    int last = (itemWords - 1) * Long.BYTES;
    // Items that start within a line, as a file's may, can end in one more.
    int lastByte = memory.address() % CACHE_LINE == 0 ? last : last + CACHE_LINE - 1;
    for (int line = 0; line <= lastByte; line += CACHE_LINE) {
      int at = Math.min(line, last);
      for (int lane = 0; lane < count; lane++) {
        sum += memory.get(WORD, offsets[lane] + at);
      }
    }
    prefetchSink = sum;
  }

  /** Reads the items of the first lanes. */
  public void gather(MemorySegment memory, int count) {
    for (int word = 0; word < itemWords; word += 4) {
      for (int lane = 0; lane < count; lane++) {
        long from = offsets[lane] + (long) word * Long.BYTES;
        int to = index(lane, word);
        words[to] = memory.get(WORD, from);
        words[to + LANES] = memory.get(WORD, from + 8);
        words[to + 2 * LANES] = memory.get(WORD, from + 16);
        words[to + 3 * LANES] = memory.get(WORD, from + 24);
      }
    }
  }

  /** Writes the items of the lanes from {@code first} up to, but not including, {@code end}. */
  public void scatter(MemorySegment memory, int first, int end) {
    for (int word = 0; word < itemWords; word += 4) {
      for (int lane = first; lane < end; lane++) {
        long to = offsets[lane] + (long) word * Long.BYTES;
        int from = index(lane, word);
        memory.set(WORD, to, words[from]);
        memory.set(WORD, to + 8, words[from + LANES]);
        memory.set(WORD, to + 16, words[from + 2 * LANES]);
        memory.set(WORD, to + 24, words[from + 3 * LANES]);
      }
    }
  }

  /** Returns one word of a lane's item. */
  public long word(int lane, int word) {
    return words[index(lane, word)];
  }

  /** Sets one word of a lane's item. */
  public void setWord(int lane, int word, long value) {
    words[index(lane, word)] = value;
  }

  /** Sets a lane's item to the words of an array from a position on. */
  public void setItem(int lane, long[] source, int from) {
    int to = index(lane, 0);
    for (int end = from + itemWords; from < end; from += 4, to += 4 * LANES) {
      words[to] = source[from];
      words[to + LANES] = source[from + 1];
      words[to + 2 * LANES] = source[from + 2];
      words[to + 3 * LANES] = source[from + 3];
    }
  }

  /** Turns one element of every item into a batch. */
  public void unpack(int out, int element, int blocks) {
    unpack(out, element, ones, blocks);
  }

  /** Like {@link #unpack}, applying {@link #signs}. */
  public void unpackSigned(int out, int element, int blocks) {
    unpack(out, element, signs, blocks);
  }

  /** Turns some blocks of a batch into the canonical form of one element of their lanes' items. */
  public void pack(int a, int element, int firstBlock, int blocks) {
    int to = index(firstBlock * LANES, element * elementWords);
    batches
        .arithmetic()
        .selectKernels(Operation.PACK, blocks)
        .pack(batches.memory(), batches.block(a, firstBlock), words, to, itemWords * LANES, blocks);
  }

  private void unpack(int out, int element, double[] factors, int blocks) {
    int from = index(0, element * elementWords);
    batches
        .arithmetic()
        .selectKernels(Operation.UNPACK, blocks)
        .unpack(batches.memory(), out, words, from, itemWords * LANES, factors, blocks);
  }

  private int index(int lane, int word) {
    return (lane & -LANES) * itemWords + word * LANES + (lane & 7);
  }
}
