package grotto.backend.gpu.points;

import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Scratch;

/**
 * Sizes the buffers of point-vector operations. They run for minutes, so they leave most of the
 * device to the proofs that preempt them.
 */
final class MemoryBudget {
  /** With less scratch, a chunk has too few points to fill a GPU. */
  private static final long MIN_EFFICIENT_SCRATCH_BYTES = 128 << 20;

  private MemoryBudget() {}

  /** Returns the maximum size of a buffer that is held for a whole operation. */
  static long maxWorkingBytes(Gpu gpu) {
    return Math.min(gpu.memory().scratchBudget() / 2, gpu.properties().maxAllocationBytes());
  }

  /**
   * Returns the maximum scratch size. Scratch of up to a sixteenth of the limit may evict other
   * data, so it can be allocated even after a proof has filled the caches.
   */
  static long maxScratchBytes(Gpu gpu) {
    long preferredBytes = Math.max(MIN_EFFICIENT_SCRATCH_BYTES, gpu.memory().limit() / 16);
    return Math.min(gpu.memory().scratchBudget(), preferredBytes);
  }

  static boolean fits(Gpu gpu, Scratch scratch) {
    return scratch.totalBytes() <= maxScratchBytes(gpu)
        && scratch.maxBufferBytes() <= gpu.properties().maxAllocationBytes();
  }
}
