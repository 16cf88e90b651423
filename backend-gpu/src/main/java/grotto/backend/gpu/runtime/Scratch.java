package grotto.backend.gpu.runtime;

import java.util.ArrayList;
import java.util.List;

/** The scratch buffers of a scope, declared first so that their size is known before allocation. */
public final class Scratch {
  /** Identifies one of the buffers in calls of a {@link CommandScope}. */
  public record Slot(int index, long bytes) {}

  private final List<Long> sizes = new ArrayList<>();

  /** Declares a buffer of {@code bytes} bytes. */
  public Slot reserveBytes(long bytes) {
    sizes.add(bytes);
    return new Slot(sizes.size() - 1, bytes);
  }

  /** Declares a buffer of {@code count} 32-bit words. */
  public Slot reserveWords(long count) {
    return reserveBytes(count * Integer.BYTES);
  }

  /** Returns the total size of the buffers, after rounding. */
  public long totalBytes() {
    return sizes.stream().mapToLong(BufferPool::sizeClass).sum();
  }

  /** Returns the size of the largest buffer. */
  public long maxBufferBytes() {
    return sizes.stream().mapToLong(Long::longValue).max().orElse(0);
  }

  List<Long> sizes() {
    return sizes;
  }
}
