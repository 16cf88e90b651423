package grotto.backend.gpu.driver;

/**
 * An open device, accessed through one vendor API. It and the objects that it creates are
 * thread-safe. A failed call throws {@link grotto.api.BackendException}, or {@link
 * grotto.api.backend.InsufficientMemoryException} if memory is exhausted. The objects that it
 * creates must be closed before it is.
 */
public interface Driver extends AutoCloseable {
  /** Returns the device's properties. */
  DeviceProperties properties();

  /** Returns the unallocated device memory, as far as the driver reports it. */
  long freeBytes();

  /** Allocates device memory, whose contents are undefined. */
  Buffer allocate(long bytes);

  /** Allocates pinned host memory for DMA transfers. */
  StagingBuffer allocateStaging(int bytes);

  /** Creates a queue that runs concurrently with other queues. */
  Queue createQueue();

  /** Compiles kernels with a limit of {@code registers} registers per thread. */
  Program compile(String source, int registers);

  /** Loads the {@link Program#binary} of an earlier {@link #compile}. */
  Program load(byte[] binary, int registers);

  @Override
  void close();
}
