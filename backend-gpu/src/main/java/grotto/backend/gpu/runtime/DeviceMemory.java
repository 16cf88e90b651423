package grotto.backend.gpu.runtime;

import static com.google.common.base.Preconditions.checkState;

import grotto.api.BackendException;
import grotto.api.backend.InsufficientMemoryException;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.Driver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Allocates device memory within a limit. A request that does not fit first waits for open scopes
 * to release their scratch, and then evicts data that can be reloaded. The monitor of this object
 * also guards the state of every {@link EvictableBuffers}.
 */
public final class DeviceMemory {
  /** The purpose of a buffer, which determines its allocation and eviction policy. */
  public enum Usage {
    /** Held for one {@link CommandScope}, which never waits for memory once it has these. */
    SCRATCH,
    /** The only copy of some data. */
    WORKING,
    /** The only copy of some data, which moves to the host if nothing else can be evicted. */
    SPILLABLE,
    /** Required data that can be evicted and reloaded. */
    RELOADABLE,
    /** Like {@link #RELOADABLE}, for data that outlives the handles that required it. */
    CACHED,
    /** Data that only improves speed, and is cached while other requests still fit. */
    OPTIONAL
  }

  /** Reserved for the driver, which allocates code and per-thread stacks after initialization. */
  private static final long MAX_MARGIN_BYTES = 1L << 30;

  /** Holds one window of an MSM of 2^27 points. */
  private static final long SUFFICIENT_SCRATCH_BYTES = 4L << 30;

  private final Driver driver;
  private final BufferPool pool;
  private final long maxBytes;
  private final long margin;
  private final Map<Usage, Long> bytesByUsage = new EnumMap<>(Usage.class);
  private final SequencedSet<EvictableBuffers> evictable = new LinkedHashSet<>();
  private final SequencedSet<EvictableBuffers> spillable = new LinkedHashSet<>();
  private final long maxHostBytes;
  private final AtomicLong hostBytes = new AtomicLong();
  private long limit;
  private long peakRequiredBytes;
  private boolean closed;

  DeviceMemory(Driver driver, long maxBytes, long maxHostBytes) {
    this.maxHostBytes = maxHostBytes;
    this.driver = driver;
    this.pool = new BufferPool(driver);
    this.maxBytes = maxBytes;
    this.margin = Math.min(driver.freeBytes() / 12, MAX_MARGIN_BYTES);
    refreshLimit();
  }

  /** Returns the maximum number of bytes that may be allocated. */
  public synchronized long limit() {
    return limit;
  }

  /**
   * Returns the scratch size to plan for: the bytes that stay free at the peak demand so far, so
   * that scratch buffers can be reused. If that is small, returns the bytes that are free now or
   * after eviction.
   */
  public synchronized long scratchBudget() {
    long stableBytes = limit - allocatedBytes(Usage.OPTIONAL) - peakRequiredBytes;
    if (stableBytes >= Math.min(limit / 6, SUFFICIENT_SCRATCH_BYTES)) {
      return Math.min(limit / 4, stableBytes);
    }
    long free = limit - totalBytes() + allocatedBytes(Usage.SCRATCH);
    long evictableBytes = evictable.stream().mapToLong(EvictableBuffers::bytes).sum();
    return Math.min(
        limit / 4, Math.max(free, Math.min(maxEvictingScratchBytes(), free + evictableBytes)));
  }

  /** Returns the device bytes held by handles, including their precomputed tables. */
  public synchronized long handleBytes() {
    return totalBytes() - allocatedBytes(Usage.SCRATCH) - allocatedBytes(Usage.CACHED);
  }

  /** Returns the bytes available to optional data, after the peak demand and a scratch reserve. */
  public synchronized long availableCacheBytes() {
    long reserve = Math.max(limit / 4, peakRequiredBytes + limit / 16);
    return limit - allocatedBytes(Usage.OPTIONAL) - reserve;
  }

  /** Allocates all of the buffers or none. */
  synchronized List<Buffer> allocate(Usage usage, List<Long> sizes) {
    List<Long> rounded = sizes.stream().map(size -> roundSize(usage, size)).toList();
    long bytes = rounded.stream().mapToLong(Long::longValue).sum();
    while (true) {
      ensureCapacity(usage, bytes);
      Optional<List<Long>> reusableSizes =
          usage == Usage.SCRATCH ? pool.findReusableSizes(rounded, limit) : Optional.of(rounded);
      if (reusableSizes.isEmpty() && allocatedBytes(Usage.SCRATCH) > 0) {
        // Freeing would also wait for the open scope, and then leave the device idle.
        awaitRelease();
        continue;
      }
      try {
        return acquire(usage, reusableSizes.orElse(rounded));
      } catch (InsufficientMemoryException e) {
        // Another process has allocated memory. A retry can succeed only with a lower limit.
        refreshLimit();
        if (totalBytes() + bytes <= limit) {
          throw e;
        }
      }
    }
  }

  synchronized void release(Usage usage, List<Buffer> buffers) {
    if (closed) {
      return;
    }
    for (Buffer buffer : buffers) {
      addAllocatedBytes(usage, -buffer.bytes());
      pool.release(buffer);
    }
    notifyAll();
    if (usage == Usage.OPTIONAL) {
      pool.trim(0);
    }
  }

  /** Records whether {@code buffers} are unpinned and can be evicted. */
  synchronized void setEvictable(EvictableBuffers buffers, boolean isUnpinned) {
    var candidates = buffers.usage() == Usage.SPILLABLE ? spillable : evictable;
    if (isUnpinned) {
      candidates.addLast(buffers);
    } else {
      candidates.remove(buffers);
    }
  }

  /** Returns the unpinned spillable buffers, least recently used first. */
  synchronized List<EvictableBuffers> listSpillable() {
    return List.copyOf(spillable);
  }

  /** Accounts for host memory that holds spilled data, unless that exceeds the host limit. */
  public boolean tryReserveHostBytes(long bytes) {
    long before =
        hostBytes.getAndUpdate(used -> bytes <= maxHostBytes - used ? used + bytes : used);
    return bytes <= maxHostBytes - before;
  }

  /** Reverses {@link #tryReserveHostBytes}. */
  public void releaseHostBytes(long bytes) {
    hostBytes.addAndGet(-bytes);
  }

  /** Returns the host memory that holds spilled data. It takes no lock. */
  public long hostBytes() {
    return hostBytes.get();
  }

  /** Rejects further requests and transfers ownership of all buffers to the caller. */
  synchronized List<Buffer> close() {
    closed = true;
    bytesByUsage.clear();
    notifyAll();
    return pool.drain();
  }

  private long roundSize(Usage usage, long size) {
    long maxAllocationBytes = driver.properties().maxAllocationBytes();
    if (size > maxAllocationBytes) {
      throw new InsufficientMemoryException(
          "device memory in one buffer", size, maxAllocationBytes);
    }
    return usage == Usage.OPTIONAL
        ? Math.max(1, size)
        : Math.min(maxAllocationBytes, BufferPool.sizeClass(size));
  }

  private void ensureCapacity(Usage usage, long bytes) {
    checkState(!closed, "the device is closed");
    while (totalBytes() + bytes > limit) {
      if (allocatedBytes(Usage.SCRATCH) > 0) {
        awaitRelease();
        continue;
      }
      refreshLimit();
      if (totalBytes() + bytes <= limit) {
        return;
      }
      boolean mayEvict =
          usage == Usage.SCRATCH ? bytes <= maxEvictingScratchBytes() : usage != Usage.OPTIONAL;
      long evictableBytes = evictable.stream().mapToLong(EvictableBuffers::bytes).sum();
      if (!mayEvict || totalBytes() - evictableBytes + bytes > limit) {
        throw new InsufficientMemoryException(
            "device memory", bytes, Math.max(0, limit - totalBytes() + evictableBytes));
      }
      // The least recently used, optional data first.
      Optional<EvictableBuffers> victim =
          evictable.stream()
              .min(Comparator.comparing(buffers -> buffers.usage() != Usage.OPTIONAL));
      victim.orElseThrow().evict();
    }
  }

  private List<Buffer> acquire(Usage usage, List<Long> sizes) {
    List<Buffer> buffers = new ArrayList<>();
    try {
      for (long size : sizes) {
        buffers.add(pool.acquire(size, limit));
        addAllocatedBytes(usage, size);
      }
    } catch (RuntimeException e) {
      release(usage, buffers);
      throw e;
    }
    peakRequiredBytes =
        Math.max(
            peakRequiredBytes,
            totalBytes() - allocatedBytes(Usage.SCRATCH) - allocatedBytes(Usage.OPTIONAL));
    return buffers;
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private void awaitRelease() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BackendException("interrupted while waiting for device memory", e);
    }
    checkState(!closed, "the device is closed");
  }

  /** Larger scratch must be split instead of evicting a key. */
  private long maxEvictingScratchBytes() {
    return limit / 16;
  }

  private void refreshLimit() {
    limit = Math.min(maxBytes, pool.bytes() + driver.freeBytes() - margin);
  }

  private long totalBytes() {
    return bytesByUsage.values().stream().mapToLong(Long::longValue).sum();
  }

  private long allocatedBytes(Usage usage) {
    return bytesByUsage.getOrDefault(usage, 0L);
  }

  private void addAllocatedBytes(Usage usage, long bytes) {
    bytesByUsage.merge(usage, bytes, Long::sum);
  }
}
