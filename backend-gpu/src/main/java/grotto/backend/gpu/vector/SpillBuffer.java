package grotto.backend.gpu.vector;

import grotto.api.Checkpoint;
import grotto.api.internal.Parallel;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.ScalarArray;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The host copy of a vector while it is evicted. It is allocated by the first eviction. */
final class SpillBuffer implements AutoCloseable {
  /** An arena zeroes memory on the allocating thread, so several threads allocate chunks. */
  private static final long CHUNK_BYTES = 1L << 26;

  private final Gpu gpu;
  private final long bytes;
  private @Nullable Arena arena;
  private MemorySegment[] chunks = {};
  private boolean closed;

  SpillBuffer(Gpu gpu, long bytes) {
    this.gpu = gpu;
    this.bytes = bytes;
  }

  /** Copies the vector to the host, and returns false if that would exceed the host limit. */
  @SuppressWarnings("MustBeClosedChecker") // close() closes the arena.
  synchronized boolean trySave(ScalarArray vector) {
    if (arena == null) {
      if (closed || !gpu.memory().tryReserveHostBytes(bytes)) {
        return false;
      }
      arena = Arena.ofShared();
    }
    if (chunks.length == 0) {
      chunks = allocateChunks(arena);
    }
    try (CommandScope scope = gpu.openScope()) {
      for (int i = 0; i < chunks.length; i++) {
        vector.read(scope, i * CHUNK_BYTES, chunks[i]);
      }
    }
    return true;
  }

  /** Copies the saved scalars to the device, or zeros if none were saved. */
  synchronized void restore(ScalarArray vector) {
    try (CommandScope scope = gpu.openScope()) {
      if (chunks.length == 0) {
        vector.clear(scope, bytes);
      }
      for (int i = 0; i < chunks.length; i++) {
        vector.write(scope, i * CHUNK_BYTES, chunks[i]);
      }
    }
  }

  private MemorySegment[] allocateChunks(Arena owner) {
    MemorySegment[] allocated = new MemorySegment[(int) Math.ceilDiv(bytes, CHUNK_BYTES)];
    // A checkpoint could pause this thread while other jobs wait for the eviction.
    Checkpoint.runWithHook(
        () -> {},
        () ->
            Parallel.forRanges(
                bytes,
                CHUNK_BYTES,
                (from, to) -> allocated[(int) (from / CHUNK_BYTES)] = owner.allocate(to - from)));
    return allocated;
  }

  @Override
  public synchronized void close() {
    if (arena != null && !closed) {
      arena.close();
      gpu.memory().releaseHostBytes(bytes);
    }
    closed = true;
  }
}
