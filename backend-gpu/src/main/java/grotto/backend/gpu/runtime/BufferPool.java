package grotto.backend.gpu.runtime;

import static java.util.Comparator.comparingLong;

import grotto.api.backend.InsufficientMemoryException;
import grotto.api.internal.FreeList;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.Driver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns all buffers of a device. Released buffers are reused for later requests of the same size,
 * because allocation takes milliseconds and freeing synchronizes the device. Not thread-safe.
 */
final class BufferPool {
  private static final Logger LOG = LoggerFactory.getLogger(BufferPool.class);
  private static final long MIN_BUFFER_BYTES = 256;

  private final Driver driver;
  private final Set<Buffer> allocated = Collections.newSetFromMap(new IdentityHashMap<>());
  private final FreeList<Buffer> idle = new FreeList<>(Buffer::bytes);
  private long bytes;

  BufferPool(Driver driver) {
    this.driver = driver;
  }

  /** Rounds a size up by at most a sixteenth, so that similar requests can share buffers. */
  static long sizeClass(long bytes) {
    return FreeList.sizeClass(bytes, MIN_BUFFER_BYTES);
  }

  /** Returns the bytes of all buffers, idle ones included. */
  long bytes() {
    return bytes;
  }

  /**
   * Returns sizes of at least {@code sizes} that can be acquired without freeing a buffer. It
   * prefers idle buffers of the exact size, then new ones within {@code limit}, then larger idle
   * ones.
   */
  Optional<List<Long>> findReusableSizes(List<Long> sizes, long limit) {
    List<Buffer> unclaimed = new ArrayList<>(idle.toList());
    List<Long> selected = new ArrayList<>();
    long freeBytes = limit - bytes;
    for (long size : sizes) {
      Optional<Buffer> closest =
          unclaimed.stream()
              .filter(buffer -> buffer.bytes() >= size)
              .min(comparingLong(Buffer::bytes));
      if (closest.isPresent() && (closest.get().bytes() == size || size > freeBytes)) {
        unclaimed.remove(closest.get());
        selected.add(closest.get().bytes());
      } else if (size <= freeBytes) {
        freeBytes -= size;
        selected.add(size);
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(selected);
  }

  /**
   * Returns a buffer, first freeing the oldest idle ones if the total would exceed {@code limit}.
   */
  Buffer acquire(long size, long limit) {
    Buffer reused = idle.poll(size);
    if (reused != null) {
      return reused;
    }
    long start = System.nanoTime();
    trim(limit - size);
    Buffer buffer;
    try {
      buffer = driver.allocate(size);
    } catch (InsufficientMemoryException e) {
      trim(0);
      buffer = driver.allocate(size);
    }
    LOG.debug("allocated {} bytes in {} us", size, (System.nanoTime() - start) / 1000);
    allocated.add(buffer);
    bytes += size;
    return buffer;
  }

  void release(Buffer buffer) {
    idle.add(buffer);
  }

  /** Frees idle buffers until the total is at most {@code target} or none is idle. */
  void trim(long target) {
    for (Buffer buffer : idle.trimTo(target - (bytes - idle.totalBytes()))) {
      allocated.remove(buffer);
      bytes -= buffer.bytes();
      buffer.close();
    }
  }

  /** Transfers ownership of all buffers to the caller, which must free them. */
  List<Buffer> drain() {
    List<Buffer> buffers = List.copyOf(allocated);
    allocated.clear();
    var _ = idle.trimTo(0);
    bytes = 0;
    return buffers;
  }
}
