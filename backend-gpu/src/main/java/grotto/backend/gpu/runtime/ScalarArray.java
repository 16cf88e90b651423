package grotto.backend.gpu.runtime;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.InsufficientMemoryException;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.source.KernelSource;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Scalars in up to four device buffers; see {@code scalars.h}. A kernel takes it as one argument.
 */
public final class ScalarArray {
  private static final int MAX_PARTS = 4;

  private interface Transfer {
    void copy(Buffer part, long offset, MemorySegment host);
  }

  private final List<Buffer> parts;
  private final long partBytes;

  /** Joins buffers that have the sizes of {@link #splitIntoParts}. */
  public ScalarArray(Gpu gpu, List<Buffer> parts) {
    this.parts = parts;
    partBytes = partBytes(gpu);
  }

  /** Returns the sizes of the buffers for {@code bytes} bytes of scalars. */
  public static List<Long> splitIntoParts(Gpu gpu, long bytes) {
    long partBytes = partBytes(gpu);
    if (bytes > MAX_PARTS * partBytes) {
      throw new InsufficientMemoryException(
          "device memory in one vector", bytes, MAX_PARTS * partBytes);
    }
    return LongStream.range(0, Math.max(1, Math.ceilDiv(bytes, partBytes)))
        .mapToObj(i -> Math.min(partBytes, bytes - i * partBytes))
        .toList();
  }

  /** Copies host memory to the byte offset {@code offset}. */
  public void write(CommandScope scope, long offset, MemorySegment from) {
    transfer(offset, from, scope::write);
  }

  /** Fills host memory from the byte offset {@code offset}. */
  public void read(CommandScope scope, long offset, MemorySegment to) {
    transfer(offset, to, scope::read);
  }

  /** Enqueues zeroing the first {@code bytes} bytes. */
  public void clear(CommandScope scope, long bytes) {
    for (int i = 0; i < parts.size(); i++) {
      scope.clear(parts.get(i), Math.min(partBytes, bytes - i * partBytes));
    }
  }

  void appendKernelArguments(List<@Nullable Object> arguments) {
    for (int i = 0; i < MAX_PARTS; i++) {
      arguments.add(i < parts.size() ? parts.get(i) : null);
    }
  }

  private void transfer(long offset, MemorySegment host, Transfer transfer) {
    for (long done = 0, length; done < host.byteSize(); done += length) {
      long partOffset = (offset + done) % partBytes;
      length = Math.min(partBytes - partOffset, host.byteSize() - done);
      Buffer part = parts.get((int) ((offset + done) / partBytes));
      transfer.copy(part, partOffset, host.asSlice(done, length));
    }
  }

  private static long partBytes(Gpu gpu) {
    return (long) SCALAR_BYTES << KernelSource.scalarPartBits(gpu.properties());
  }
}
