package grotto.backend.gpu.driver;

import java.lang.foreign.MemorySegment;

/** Pinned host memory for transfers to and from a device. */
public interface StagingBuffer extends AutoCloseable {
  /** Returns the memory. */
  MemorySegment memory();

  @Override
  void close();
}
