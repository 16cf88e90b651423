package grotto.backend.gpu.runtime;

import static com.google.common.base.Preconditions.checkState;

import grotto.api.BackendException;
import grotto.api.backend.Limits;
import grotto.api.field.Field;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.driver.DeviceProperties;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.driver.Queue;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.source.KernelFile;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open driver and the resources that all operations share: memory, kernels, queues and threads.
 */
public final class Gpu implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gpu.class);

  private static final long PROBE_BYTES = 1L << 29;

  private record ProgramKey(KernelFile file, @Nullable Field field) {}

  private final Driver driver;
  private final KernelCache cache;
  private final DeviceMemory memory;
  private final double bandwidth;
  private final Transfers transfers;
  private final ExecutorService compileExecutor;
  private final ExecutorService backgroundExecutor;
  private final Map<ProgramKey, Kernels> kernels = new ConcurrentHashMap<>();
  private final Deque<Queue> queues = new ConcurrentLinkedDeque<>();

  /** Open scopes hold the read lock, and {@link #close} takes the write lock. */
  private final ReadWriteLock closeLock = new ReentrantReadWriteLock();

  private volatile boolean closed;

  private Gpu(Driver driver, Limits limits, KernelCache cache) {
    this.driver = driver;
    this.cache = cache;
    memory = new DeviceMemory(driver, limits.deviceBytes(), limits.hostBytes());
    bandwidth = measureBandwidth(driver, memory.limit());
    transfers = new Transfers(driver, limits);
    ThreadFactory threads = Thread.ofPlatform().name("grotto-gpu-", 0).daemon().factory();
    compileExecutor = Executors.newFixedThreadPool(limits.threads(), threads);
    backgroundExecutor = Executors.newCachedThreadPool(threads);
  }

  /** Takes ownership of {@code driver}. */
  public static Gpu open(Driver driver, Limits limits, KernelCache cache) {
    try {
      return new Gpu(driver, limits, cache);
    } catch (RuntimeException e) {
      releaseQuietly(driver::close);
      throw e;
    }
  }

  /** Returns the memory bandwidth in bytes per second, or 0 if it was not measured. */
  public double bandwidth() {
    return bandwidth;
  }

  /** Returns the device's properties. */
  public DeviceProperties properties() {
    return driver.properties();
  }

  /** Returns whether the device is the host CPU. */
  public boolean isOnHost() {
    return properties().kind() == DeviceProperties.Kind.HOST;
  }

  /** Returns the device's allocator. */
  public DeviceMemory memory() {
    return memory;
  }

  /** Returns the kernels of a file that is independent of the field. */
  public Kernels kernels(KernelFile file) {
    return kernels(file, null);
  }

  /** Returns the kernels of a file, specialized for {@code field}. */
  public Kernels kernels(KernelFile file, @Nullable Field field) {
    checkOpen();
    return kernels.computeIfAbsent(
        new ProgramKey(file, field), _ -> new Kernels(file, field, driver, cache, compileExecutor));
  }

  /** Opens a scope without scratch. */
  public CommandScope openScope() {
    return openScope(new Scratch());
  }

  /** Opens a scope, blocking until {@code scratch} can be allocated. */
  public CommandScope openScope(Scratch scratch) {
    Lock readLock = closeLock.readLock();
    readLock.lock();
    Queue queue = null;
    try {
      checkOpen();
      queue = queues.pollFirst();
      queue = queue == null ? driver.createQueue() : queue;
      return new CommandScope(this, queue, memory.allocate(Usage.SCRATCH, scratch.sizes()));
    } catch (RuntimeException | Error e) {
      releaseQueue(queue);
      throw e;
    }
  }

  /**
   * Runs {@code task} on another thread, unless {@code input} is confined to the calling thread.
   */
  public CompletableFuture<?> runAsync(MemorySegment input, Runnable task) {
    checkOpen();
    return CompletableFuture.runAsync(
        task, Transfers.isShared(input) ? backgroundExecutor : Runnable::run);
  }

  /** Throws {@link IllegalStateException} if the device is closed. */
  public void checkOpen() {
    checkState(!closed, "the device is closed");
  }

  /** Waits for open scopes, then releases all resources, ignoring errors from a lost device. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    closeLock.writeLock().lock();
    try {
      // No scope is open now, and none can be opened.
      backgroundExecutor.shutdown();
    } finally {
      closeLock.writeLock().unlock();
    }
    backgroundExecutor.close();
    compileExecutor.shutdownNow();
    compileExecutor.close();
    kernels.values().forEach(each -> releaseQuietly(each::close));
    memory.close().forEach(buffer -> releaseQuietly(buffer::close));
    transfers.drain().forEach(staging -> releaseQuietly(staging::close));
    queues.forEach(queue -> releaseQuietly(queue::close));
    releaseQuietly(driver::close);
  }

  Transfers transfers() {
    return transfers;
  }

  /** Ends a scope and returns its queue to the pool. */
  void releaseQueue(@Nullable Queue queue) {
    if (queue != null) {
      queues.addFirst(queue);
    }
    closeLock.readLock().unlock();
  }

  /** OpenCL does not report the bandwidth, so it is measured on a buffer larger than any cache. */
  private static double measureBandwidth(Driver driver, long limit) {
    long maxBytes = Math.min(limit, driver.properties().maxAllocationBytes());
    if (driver.properties().kind() == DeviceProperties.Kind.HOST || maxBytes < PROBE_BYTES) {
      return 0;
    }
    try (Queue queue = driver.createQueue();
        Buffer probe = driver.allocate(PROBE_BYTES)) {
      long minNanos = Long.MAX_VALUE;
      for (int attempt = 0; attempt < 4; attempt++) {
        long start = System.nanoTime();
        queue.clear(probe, PROBE_BYTES);
        queue.finish();
        minNanos = Math.min(minNanos, System.nanoTime() - start);
      }
      LOG.debug("device memory bandwidth is {} GB/s", PROBE_BYTES / minNanos);
      return 1e9 * PROBE_BYTES / minNanos;
    }
  }

  private static void releaseQuietly(Runnable release) {
    try {
      release.run();
    } catch (BackendException e) {
      LOG.debug("cannot release a device resource", e);
    }
  }
}
