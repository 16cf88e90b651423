package grotto.backend.gpu.runtime;

import grotto.api.Checkpoint;
import grotto.api.backend.Limits;
import grotto.api.internal.Parallel;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.driver.StagingBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * Copies data through pooled pinned buffers. One thread fills them at a sixth of the bus bandwidth,
 * so a large transfer uses several threads.
 */
public final class Transfers {
  /** Copies one chunk, which starts {@code offset} bytes into the segment. */
  interface ChunkCopier {
    void copy(long offset, MemorySegment chunk, StagingBuffer staging);
  }

  private static final int MAX_CHUNK_BYTES = 4 << 20;
  private static final int MIN_CHUNK_BYTES = 256 << 10;
  private static final int MAX_THREADS = 10;
  private static final Thread ANOTHER_THREAD = Thread.ofVirtual().unstarted(() -> {});

  private final Driver driver;
  private final int threads;
  private final int chunkBytes;
  private final Semaphore largePermits;
  private final Deque<StagingBuffer> smallBuffers = new ConcurrentLinkedDeque<>();
  private final Deque<StagingBuffer> largeBuffers = new ConcurrentLinkedDeque<>();

  Transfers(Driver driver, Limits limits) {
    this.driver = driver;
    threads = Math.min(MAX_THREADS, limits.threads());
    chunkBytes = Math.clamp(limits.hostBytes() / 8 / threads, MIN_CHUNK_BYTES, MAX_CHUNK_BYTES);
    largePermits = new Semaphore(threads, true);
  }

  /** Returns whether threads other than the caller may access {@code memory}. */
  public static boolean isShared(MemorySegment memory) {
    return memory.isAccessibleBy(ANOTHER_THREAD);
  }

  void forEachChunk(MemorySegment segment, ChunkCopier copier) {
    long bytes = segment.byteSize();
    if (bytes <= MIN_CHUNK_BYTES) {
      copy(segment, 0, bytes, smallBuffers, MIN_CHUNK_BYTES, copier);
      return;
    }
    Parallel.Range range =
        (from, to) -> {
          largePermits.acquireUninterruptibly();
          try {
            copy(segment, from, to, largeBuffers, chunkBytes, copier);
          } finally {
            largePermits.release();
          }
        };
    long grain =
        isShared(segment) ? Math.clamp(bytes / threads, MIN_CHUNK_BYTES, chunkBytes) : bytes;
    Checkpoint.runWithHook(() -> {}, () -> Parallel.forRanges(bytes, grain, range));
  }

  /** Transfers ownership of all pinned buffers to the caller, which must free them. */
  List<StagingBuffer> drain() {
    return Stream.concat(smallBuffers.stream(), largeBuffers.stream()).toList();
  }

  private void copy(
      MemorySegment segment,
      long from,
      long to,
      Deque<StagingBuffer> pool,
      int size,
      ChunkCopier copier) {
    StagingBuffer pooled = pool.pollFirst();
    StagingBuffer staging = pooled == null ? driver.allocateStaging(size) : pooled;
    try {
      for (long offset = from; offset < to; offset += size) {
        copier.copy(offset, segment.asSlice(offset, Math.min(size, to - offset)), staging);
      }
    } finally {
      pool.addFirst(staging);
    }
  }
}
