package grotto.backend.cpu.host;

import grotto.api.backend.Handle;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.internal.FreeList;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * A device's off-heap memory, within a limit. Fresh pages cost 0.4 s per GiB on one thread, so a
 * few freed buffers are pooled for the next proof, which allocates the same sizes. That starts with
 * the second proof, so that a single one holds no more than it needs.
 */
public final class HostAllocator implements AutoCloseable {
  /** The bytes in a cache line. Every buffer starts at one. */
  public static final int CACHE_LINE = 64;

  private static final int MAX_FREE_BUFFERS = 6;
  private static final long MAX_BYTES_WITH_OPTIONAL_DATA = 2L << 30;
  private static final long CLEAR_GRAIN = 1 << 22;

  private record Allocation(Arena arena, MemorySegment bytes) {}

  private final Workers workers;
  private final long limit;
  private final Set<Allocation> live = Collections.newSetFromMap(new IdentityHashMap<>());
  private final FreeList<Allocation> freeList = new FreeList<>(each -> each.bytes().byteSize());
  private long inUse;
  private boolean anyReleased;
  private boolean poolingEnabled;
  private boolean closed;

  /** Starts with nothing allocated. */
  public HostAllocator(Workers workers, long limit) {
    this.workers = workers;
    this.limit = limit;
  }

  /** An allocation that one handle owns. */
  public final class Buffer implements Handle {
    private final Allocation allocation;
    private final boolean poolable;
    private volatile boolean freed;

    private Buffer(Allocation allocation, boolean poolable) {
      this.allocation = allocation;
      this.poolable = poolable;
    }

    /** Returns the memory, if neither this nor the device is closed. */
    public MemorySegment bytes() {
      workers.ensureOpen();
      if (freed) {
        throw new IllegalStateException("the handle is closed");
      }
      return allocation.bytes();
    }

    @Override
    public void close() {
      synchronized (HostAllocator.this) {
        if (!freed && live.remove(allocation)) {
          inUse -= allocation.bytes().byteSize();
          if (poolable && poolingEnabled) {
            freeList.add(allocation);
            trimFreeList(MAX_FREE_BUFFERS * getLargestPooledBytes());
          } else {
            anyReleased |= poolable;
            allocation.arena().close();
          }
        }
        freed = true;
      }
    }
  }

  /** Returns zeroed memory that is freed when the buffer is closed. */
  public Buffer allocate(long bytes) {
    return new Buffer(allocateNew(bytes), false);
  }

  /** Returns zeroed memory that is pooled for a later call with the same size. */
  public Buffer allocatePooled(long bytes) {
    Allocation pooled;
    synchronized (this) {
      poolingEnabled = anyReleased;
      pooled = freeList.poll(bytes);
      if (pooled != null) {
        live.add(pooled);
        inUse += bytes;
      }
    }
    if (pooled == null) {
      return new Buffer(allocateNew(bytes), true);
    }
    Buffer buffer = new Buffer(pooled, true);
    try {
      workers.forRanges(
          bytes, CLEAR_GRAIN, (from, to) -> buffer.bytes().asSlice(from, to - from).fill((byte) 0));
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
    return buffer;
  }

  /** Returns how much more may be allocated for data that only saves time. */
  public synchronized long getOptionalBytes() {
    return Math.max(0, Math.min(limit / 4, MAX_BYTES_WITH_OPTIONAL_DATA) - inUse);
  }

  /** Returns the bytes in open buffers. */
  public synchronized long inUse() {
    return inUse;
  }

  /** Returns the bytes in open and in pooled buffers. */
  public synchronized long heldBytes() {
    return inUse + freeList.totalBytes();
  }

  /** Frees the pooled buffers. */
  public synchronized void trimPool() {
    trimFreeList(0);
  }

  @SuppressWarnings("MustBeClosedChecker") // The buffer or the device closes the arena.
  private Allocation allocateNew(long bytes) {
    workers.ensureOpen();
    synchronized (this) {
      if (bytes > limit - inUse) {
        throw new InsufficientMemoryException("host memory", bytes, limit - inUse);
      }
      inUse += bytes;
      trimFreeList(0); // The requested sizes have changed.
    }
    Arena arena = Arena.ofShared();
    try {
      Allocation allocation = new Allocation(arena, arena.allocate(bytes, CACHE_LINE));
      synchronized (this) {
        if (closed) {
          throw new IllegalStateException("the device is closed");
        }
        live.add(allocation);
      }
      return allocation;
    } catch (OutOfMemoryError | RuntimeException e) {
      arena.close();
      synchronized (this) {
        inUse -= bytes;
      }
      if (e instanceof OutOfMemoryError) {
        throw new InsufficientMemoryException("host memory", bytes, 0);
      }
      throw e;
    }
  }

  private long getLargestPooledBytes() {
    return freeList.toList().stream().mapToLong(each -> each.bytes().byteSize()).max().orElse(0);
  }

  private void trimFreeList(long maxBytes) {
    freeList.trimTo(maxBytes).forEach(each -> each.arena().close());
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (Allocation allocation : live) {
      inUse -= allocation.bytes().byteSize();
      allocation.arena().close();
    }
    live.clear();
    trimFreeList(0);
  }
}
