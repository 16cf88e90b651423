package grotto.api.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Idle buffers, kept for later requests of the same size. Not thread-safe. */
public final class FreeList<T> {
  private static final int SIZE_CLASSES_PER_DOUBLING = 16;

  private final ToLongFunction<T> sizeOf;
  private final List<T> oldestFirst = new ArrayList<>();
  private long totalBytes;

  /** Starts empty. {@code sizeOf} returns a buffer's size in bytes. */
  public FreeList(ToLongFunction<T> sizeOf) {
    this.sizeOf = sizeOf;
  }

  /**
   * Rounds {@code bytes} up, so that similar requests can share buffers: by at most a sixteenth, or
   * to a positive multiple of {@code granularity}.
   */
  public static long sizeClass(long bytes, long granularity) {
    long step = Math.max(granularity, Long.highestOneBit(bytes) / SIZE_CLASSES_PER_DOUBLING);
    return Math.max(1, Math.ceilDiv(bytes, step)) * step;
  }

  /** Takes ownership of a buffer. */
  public void add(T buffer) {
    oldestFirst.add(buffer);
    totalBytes += sizeOf.applyAsLong(buffer);
  }

  /** Removes and returns the newest buffer of exactly this size, or returns null. */
  public @Nullable T poll(long bytes) {
    for (int i = oldestFirst.size() - 1; i >= 0; i--) {
      if (sizeOf.applyAsLong(oldestFirst.get(i)) == bytes) {
        totalBytes -= bytes;
        return oldestFirst.remove(i);
      }
    }
    return null;
  }

  /** Removes the oldest buffers until at most {@code maxBytes} remain. The caller frees them. */
  public List<T> trimTo(long maxBytes) {
    List<T> removed = new ArrayList<>();
    while (totalBytes > maxBytes && !oldestFirst.isEmpty()) {
      removed.add(oldestFirst.removeFirst());
      totalBytes -= sizeOf.applyAsLong(removed.getLast());
    }
    return removed;
  }

  /** Returns the size of all buffers. */
  public long totalBytes() {
    return totalBytes;
  }

  /** Returns a copy of the buffers, oldest first. */
  public List<T> toList() {
    return List.copyOf(oldestFirst);
  }
}
