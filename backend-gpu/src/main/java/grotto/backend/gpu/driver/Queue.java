package grotto.backend.gpu.driver;

import org.jspecify.annotations.Nullable;

/**
 * Commands that a device runs in order. Several threads may transfer through one queue
 * concurrently.
 */
public interface Queue extends AutoCloseable {
  /** Copies the first {@code bytes} bytes of {@code from} to the device, and blocks until done. */
  void write(Buffer to, long offset, StagingBuffer from, int bytes);

  /**
   * Copies {@code bytes} bytes from the device to the start of {@code to}, and blocks until done.
   */
  void read(Buffer from, long offset, StagingBuffer to, int bytes);

  /** Enqueues zeroing the first {@code bytes} bytes of {@code buffer}, a multiple of 16. */
  void clear(Buffer buffer, long bytes);

  /**
   * Enqueues a kernel. Each argument is a {@link Buffer}, null for a null pointer, an {@link
   * Integer} for a 32-bit word, or the {@code byte[]} of a structure.
   */
  void launch(
      Program program, String kernel, int groups, int groupSize, @Nullable Object[] arguments);

  /** Blocks until all enqueued commands have completed. */
  void finish();

  @Override
  void close();
}
