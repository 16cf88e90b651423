package grotto.prover.engine;

import grotto.api.internal.FreeList;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Off-heap memory for witnesses. New pages cost 0.4 s per GiB and closing a shared arena stops
 * every thread, so buffers are pooled until their memory is needed. The byte counts are read
 * without the lock.
 */
final class HostAllocator {
  private static final long PAGE_BYTES = 4096;

  private record Buffer(Arena arena, MemorySegment bytes) {}

  private final FreeList<Buffer> pool = new FreeList<>(buffer -> buffer.bytes().byteSize());
  private volatile long pooledBytes;

  /** The buffers of one witness. */
  final class Lease implements SegmentAllocator, AutoCloseable {
    private final List<Buffer> buffers = new ArrayList<>();
    private final AtomicLong leasedBytes = new AtomicLong();

    @Override
    @SuppressWarnings("MustBeClosedChecker") // trimPool closes the arena.
    public synchronized MemorySegment allocate(long size, long alignment) {
      long roundedSize = FreeList.sizeClass(size, PAGE_BYTES);
      Buffer buffer;
      synchronized (pool) {
        buffer = pool.poll(roundedSize);
        pooledBytes = pool.totalBytes();
      }
      if (buffer == null) {
        // The pooled sizes are not in demand, so the new buffer replaces as many pooled bytes.
        trimPool(pooledBytes - roundedSize);
        Arena arena = Arena.ofShared();
        buffer = new Buffer(arena, arena.allocate(roundedSize, PAGE_BYTES));
      }
      buffers.add(buffer);
      leasedBytes.addAndGet(roundedSize);
      return buffer.bytes().asSlice(0, size, alignment);
    }

    long leasedBytes() {
      return leasedBytes.get();
    }

    /** Never frees or reuses the buffers, because a hung device may still read them. */
    synchronized void leakBuffers() {
      buffers.clear();
    }

    @Override
    public synchronized void close() {
      leasedBytes.set(0);
      synchronized (pool) {
        buffers.forEach(pool::add);
        pooledBytes = pool.totalBytes();
      }
      buffers.clear();
    }
  }

  long pooledBytes() {
    return pooledBytes;
  }

  /** Frees the oldest pooled buffers until at most {@code maxBytes} remain. */
  void trimPool(long maxBytes) {
    List<Buffer> removed;
    synchronized (pool) {
      removed = pool.trimTo(Math.max(0, maxBytes));
      pooledBytes = pool.totalBytes();
    }
    removed.forEach(buffer -> buffer.arena().close());
  }
}
