package grotto.backend.gpu.runtime;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.driver.Queue;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.Scratch.Slot;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sequence of commands of bounded duration, with its own queue and scratch. Closing it waits for
 * the commands. Other threads may be waiting for its scratch, so a thread with an open scope must
 * not allocate, pin or poll a checkpoint.
 */
public final class CommandScope implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CommandScope.class);
  private static final int CLEAR_ALIGNMENT = 16;

  private final Gpu gpu;
  private final Queue queue;
  private final List<Buffer> scratch;

  CommandScope(Gpu gpu, Queue queue, List<Buffer> scratch) {
    this.gpu = gpu;
    this.queue = queue;
    this.scratch = scratch;
  }

  /** Returns the buffer of {@code slot}. */
  public Buffer buffer(Slot slot) {
    return scratch.get(slot.index());
  }

  /**
   * Enqueues a kernel on at least {@code threads} threads. Arguments are those of {@link
   * Queue#launch}, slots, scalar arrays, and booleans or longs, which are passed as 32-bit words.
   * At log level TRACE each kernel is timed separately.
   */
  public void launch(Kernels kernels, String name, long threads, @Nullable Object... arguments) {
    if (threads == 0) {
      return;
    }
    List<@Nullable Object> expanded = new ArrayList<>();
    for (Object argument : arguments) {
      switch (argument) {
        case Slot slot -> expanded.add(buffer(slot));
        case ScalarArray array -> array.appendKernelArguments(expanded);
        case Boolean flag -> expanded.add(flag ? 1 : 0);
        case Long number -> expanded.add(Math.toIntExact(number));
        case null, default -> expanded.add(argument);
      }
    }
    @Nullable Object[] converted = expanded.toArray();
    int groups = Math.toIntExact(Math.ceilDiv(threads, kernels.groupSize()));
    Program program = kernels.awaitProgram();
    if (!LOG.isTraceEnabled()) {
      queue.launch(program, name, groups, kernels.groupSize(), converted);
      return;
    }
    queue.finish();
    long start = System.nanoTime();
    queue.launch(program, name, groups, kernels.groupSize(), converted);
    queue.finish();
    LOG.trace("{} of {} took {} us", name, kernels, (System.nanoTime() - start) / 1000);
  }

  /** Enqueues zeroing the buffer of {@code slot}. */
  public void clear(Slot slot) {
    clear(buffer(slot), Math.ceilDiv(slot.bytes(), CLEAR_ALIGNMENT) * CLEAR_ALIGNMENT);
  }

  /** Enqueues zeroing the first {@code bytes} bytes of {@code buffer}, a multiple of 16. */
  public void clear(Buffer buffer, long bytes) {
    if (bytes > 0) {
      queue.clear(buffer, bytes);
    }
  }

  /** Copies host memory to the device, after the enqueued commands. */
  public void write(Buffer to, long offset, MemorySegment from) {
    gpu.transfers()
        .forEachChunk(
            from,
            (chunkOffset, chunk, staging) -> {
              staging.memory().copyFrom(chunk);
              queue.write(to, offset + chunkOffset, staging, (int) chunk.byteSize());
            });
  }

  /** Fills host memory from the device, after the enqueued commands. */
  public void read(Buffer from, long offset, MemorySegment to) {
    gpu.transfers()
        .forEachChunk(
            to,
            (chunkOffset, chunk, staging) -> {
              queue.read(from, offset + chunkOffset, staging, (int) chunk.byteSize());
              chunk.copyFrom(staging.memory().asSlice(0, chunk.byteSize()));
            });
  }

  /** Reads one word, after the enqueued commands. */
  public int readWord(Buffer from, long index) {
    MemorySegment word = MemorySegment.ofArray(new int[1]);
    read(from, index * Integer.BYTES, word);
    return word.get(JAVA_INT_UNALIGNED, 0);
  }

  @Override
  public void close() {
    try {
      queue.finish();
    } finally {
      gpu.memory().release(Usage.SCRATCH, scratch);
      gpu.releaseQueue(queue);
    }
  }
}
