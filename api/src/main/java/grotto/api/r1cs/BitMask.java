package grotto.api.r1cs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set of indices below {@link #size}, off-heap. Index i is bit i % 64 of word i / 64, and the
 * bits beyond the end are zero. A mask is filled first and then only read: {@link #rank} and {@link
 * #cardinality} keep a table that later writes do not update.
 */
public final class BitMask {
  private static final VarHandle WORD = JAVA_LONG.varHandle();

  private final long size;
  private final MemorySegment words;
  private volatile int @Nullable [] ranks;

  /** Makes an empty set in the given memory. */
  public BitMask(long size, SegmentAllocator memory) {
    if (size < 0 || size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("size must be in [0, 2^31): " + size);
    }
    this.size = size;
    this.words = memory.allocate(JAVA_LONG, Math.ceilDiv(size, Long.SIZE)).fill((byte) 0);
  }

  /** Makes an empty set whose memory the garbage collector frees. */
  public BitMask(long size) {
    this(size, Arena.ofAuto());
  }

  /** Returns the set of the indices from {@code from} up to, but not including, {@code to}. */
  public static BitMask range(long size, long from, long to) {
    Objects.checkFromToIndex(from, to, size);
    BitMask mask = new BitMask(size);
    for (long index = from; index < to; index += Long.SIZE) {
      mask.addAll(index, -1L >>> Math.max(0, index + Long.SIZE - to));
    }
    return mask;
  }

  /** Returns the bound on the indices. */
  public long size() {
    return size;
  }

  /** Returns the words, in native byte order. */
  public MemorySegment words() {
    return words;
  }

  /** Returns the number of words. */
  public long wordCount() {
    return words.byteSize() / Long.BYTES;
  }

  /** Returns the bits of the 64 indices that start at 64·{@code index}. */
  public long word(long index) {
    return words.getAtIndex(JAVA_LONG, index);
  }

  /** Returns whether an index is in the set. */
  public boolean get(long index) {
    return (word(index >>> 6) >>> index & 1) != 0;
  }

  /** Adds an index. Threads may share a word. */
  public void add(long index) {
    addAll(index, 1);
  }

  /** Adds {@code first + k} for every bit k of {@code bits}. Threads may share a word. */
  public void addAll(long first, long bits) {
    long low = bits << first;
    long high = bits >>> 1 >>> ~first;
    if (low != 0) {
      long _ = (long) WORD.getAndBitwiseOr(words, (first >>> 6) * Long.BYTES, low);
    }
    if (high != 0) {
      long _ = (long) WORD.getAndBitwiseOr(words, ((first >>> 6) + 1) * Long.BYTES, high);
    }
  }

  /** Returns the least member that is at least {@code from}, or {@link #size} if there is none. */
  public long nextSetBit(long from) {
    long mask = -1L << from;
    for (long index = from >>> 6; index < wordCount(); index++, mask = -1) {
      long bits = word(index) & mask;
      if (bits != 0) {
        return index * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return size;
  }

  /** Returns the number of members below {@code index}, which may equal {@link #size}. */
  public long rank(long index) {
    int before = ranks()[(int) (index >>> 6)];
    return index % Long.SIZE == 0 ? before : before + Long.bitCount(word(index >>> 6) << -index);
  }

  /** Returns the member that has {@code rank} members below it; there must be one. */
  public long select(long rank) {
    long low = 0;
    long high = size;
    while (high - low > 1) {
      long middle = (low + high) >>> 1;
      if (rank(middle) <= rank) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns the number of members. */
  public long cardinality() {
    return rank(size);
  }

  private int[] ranks() {
    int[] table = ranks;
    if (table == null) {
      table = new int[(int) wordCount() + 1];
      for (int index = 1; index < table.length; index++) {
        table[index] = table[index - 1] + Long.bitCount(word(index - 1));
      }
      ranks = table;
    }
    return table;
  }
}
