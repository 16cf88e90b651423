package grotto.backend.gpu.runtime;

import static com.google.common.base.Preconditions.checkState;

import grotto.api.backend.InsufficientMemoryException;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Device buffers that are allocated and loaded on the first pin. Pinned buffers stay allocated,
 * even after {@link #close}. Unpinned ones may be evicted unless they are {@link Usage#WORKING},
 * and the next pin reloads them.
 */
public final class EvictableBuffers implements AutoCloseable {
  /** Prevents eviction until it is closed. */
  public final class Pin implements AutoCloseable {
    private final List<Buffer> pinned = buffers;

    private Pin() {
      pinCount++;
      memory.setEvictable(EvictableBuffers.this, false);
    }

    /** Returns the buffer at {@code index}, in the order of the sizes. */
    public Buffer get(int index) {
      return pinned.get(index);
    }

    /** Returns the buffers from {@code firstIndex} on, as one array. */
    public ScalarArray scalars(int firstIndex) {
      return new ScalarArray(gpu, pinned.subList(firstIndex, pinned.size()));
    }

    @Override
    public void close() {
      synchronized (memory) {
        pinCount--;
        updateEvictability();
      }
    }
  }

  private final Gpu gpu;
  private final DeviceMemory memory;
  private final Usage usage;
  private final List<Long> sizes;
  private final Consumer<List<Buffer>> loader;
  private final Predicate<List<Buffer>> saver;
  private final Lock loadLock = new ReentrantLock();
  private List<Buffer> buffers = List.of();
  private int pinCount;
  private boolean isSpilled;
  private boolean discarded;
  private boolean closed;

  /** Declares one or more buffers, and the {@code loader} that initializes them. */
  public EvictableBuffers(Gpu gpu, Usage usage, List<Long> sizes, Consumer<List<Buffer>> loader) {
    this(gpu, usage, sizes, loader, _ -> false);
  }

  /** Declares buffers whose {@code saver} copies them to the host, and returns whether it did. */
  public EvictableBuffers(
      Gpu gpu,
      Usage usage,
      List<Long> sizes,
      Consumer<List<Buffer>> loader,
      Predicate<List<Buffer>> saver) {
    this.gpu = gpu;
    this.saver = saver;
    this.memory = gpu.memory();
    this.usage = usage;
    this.sizes = sizes;
    this.loader = loader;
  }

  /** Declares one uninitialized working buffer. */
  public static EvictableBuffers createWorking(Gpu gpu, long bytes) {
    return new EvictableBuffers(gpu, Usage.WORKING, List.of(bytes), _ -> {});
  }

  /** Returns the total size of the buffers. */
  public long bytes() {
    return sizes.stream().mapToLong(Long::longValue).sum();
  }

  /** Pins the buffers, loading them if necessary. The calling thread must have no open scope. */
  public Pin pin() {
    loadLock.lock();
    try {
      return pinIfPresent().orElseGet(this::load);
    } finally {
      loadLock.unlock();
    }
  }

  /**
   * Pins the buffers if they are loaded or fit in the cache budget. Never waits for another loader.
   */
  public Optional<Pin> tryPin() {
    Optional<Pin> present = pinIfPresent();
    if (present.isPresent() || bytes() > memory.availableCacheBytes() || !loadLock.tryLock()) {
      return present;
    }
    try {
      return Optional.of(pin());
    } catch (InsufficientMemoryException e) {
      return Optional.empty();
    } finally {
      loadLock.unlock();
    }
  }

  /** Pins the buffers if they are loaded. */
  public Optional<Pin> pinIfPresent() {
    synchronized (memory) {
      checkState(!closed, "the handle is closed");
      return buffers.isEmpty() ? Optional.empty() : Optional.of(new Pin());
    }
  }

  @Override
  public void close() {
    synchronized (memory) {
      closed = true;
      discard();
    }
  }

  /** Frees the buffers whenever they are unpinned from now on. */
  void discard() {
    synchronized (memory) {
      discarded = true;
      updateEvictability();
    }
  }

  Usage usage() {
    return usage;
  }

  /** Frees the buffers. The caller holds the memory's monitor. */
  void evict() {
    List<Buffer> freed = buffers;
    buffers = List.of();
    memory.setEvictable(this, false);
    if (!freed.isEmpty()) {
      memory.release(usage, freed);
    }
  }

  /** Only data that an operation cannot do without spills others; a new vector never does. */
  private List<Buffer> allocate() {
    boolean maySpill = usage == Usage.RELOADABLE || usage == Usage.CACHED || isSpilled;
    while (true) {
      try {
        return memory.allocate(usage, sizes);
      } catch (InsufficientMemoryException e) {
        if (!maySpill || memory.listSpillable().stream().noneMatch(EvictableBuffers::trySpill)) {
          throw e;
        }
      }
    }
  }

  /** Copies outside the memory's monitor. The load lock keeps new pins away meanwhile. */
  private boolean trySpill() {
    if (!loadLock.tryLock()) {
      return false;
    }
    try {
      Pin pin;
      synchronized (memory) {
        if (pinCount > 0 || buffers.isEmpty()) {
          return false;
        }
        pin = new Pin();
      }
      try (pin) {
        if (!saver.test(pin.pinned)) {
          return false;
        }
      }
      isSpilled = true;
      synchronized (memory) {
        evict();
      }
      return true;
    } finally {
      loadLock.unlock();
    }
  }

  private Pin load() {
    List<Buffer> allocated = allocate();
    try {
      loader.accept(allocated);
    } catch (RuntimeException | Error e) {
      memory.release(usage, allocated);
      throw e;
    }
    synchronized (memory) {
      buffers = allocated;
      return new Pin();
    }
  }

  private void updateEvictability() {
    if (pinCount == 0 && discarded) {
      evict();
    } else if (pinCount == 0 && usage != Usage.WORKING) {
      memory.setEvictable(this, true);
    }
  }
}
