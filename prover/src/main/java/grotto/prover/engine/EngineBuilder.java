package grotto.prover.engine;

import com.sun.management.OperatingSystemMXBean;
import grotto.api.backend.Reuse;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The settings of an {@link Engine}. The defaults suit a machine that does nothing else. */
public final class EngineBuilder {
  private final Backends backends;
  private List<OpenDevice> devices = List.of();
  private long hostBytes;
  private Duration idleTimeout = Duration.ofMinutes(5);
  private Reuse reuse = Reuse.MANY;
  private int workersPerDevice = 2;
  private int lookahead = 2;
  private int batchSize = 1;
  private Duration batchWait = Duration.ofSeconds(10);
  private int witnessThreads;
  private int transferThreads;
  private int maxConcurrentWitnesses;
  private Duration stallTimeout = Duration.ofMinutes(10);
  private Consumer<Span> timeline = _ -> {};

  EngineBuilder(Backends backends) {
    this.backends = backends;
    hostBytes = backends.limits().hostBytes();
    witnessThreads = backends.limits().threads();
    transferThreads = witnessThreads / 4;
  }

  /** Returns the machine's memory, or the container's limit if that is less. */
  public static long machineBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  /**
   * Bounds the host memory of witnesses, shapes and what devices hold there; mapped key files do
   * not count. Default: the backends' limit, or else 90% of {@link #machineBytes}.
   */
  public EngineBuilder hostBytes(long bytes) {
    hostBytes = requirePositive("hostBytes", bytes);
    return this;
  }

  /** Uses these devices, opened from the same backends, and not {@link Backends#openAll}. */
  public EngineBuilder devices(List<OpenDevice> opened) {
    devices = List.copyOf(opened);
    return this;
  }

  /**
   * Keeps a key for {@code timeout} after its last job, unless other work cannot run. Default: 5
   * minutes.
   */
  public EngineBuilder idleTimeout(Duration timeout) {
    idleTimeout = timeout;
    return this;
  }

  /** Sets whether keys serve enough proofs to amortize precomputation. Default: {@code MANY}. */
  public EngineBuilder reuse(Reuse reuse) {
    this.reuse = reuse;
    return this;
  }

  /** Runs up to {@code workers} batches concurrently on a device, memory allowing. Default: 2. */
  public EngineBuilder workersPerDevice(int workers) {
    workersPerDevice = (int) requirePositive("workersPerDevice", workers);
    return this;
  }

  /** Prepares the witnesses of {@code batches} more batches for each device. Default: 2. */
  public EngineBuilder lookahead(int batches) {
    lookahead = (int) requirePositive("lookahead", batches);
    return this;
  }

  /**
   * Lets the partitions of up to {@code size} jobs share a batch on a GPU. If the key does not fit
   * on the device, a job waits up to {@code wait} from its submission for the others. By default
   * only one job's partitions share a batch.
   */
  public EngineBuilder batches(int size, Duration wait) {
    batchSize = (int) requirePositive("batchSize", size);
    batchWait = wait;
    return this;
  }

  /** Sizes the pool that computes witnesses. Default: the backends' thread limit. */
  public EngineBuilder witnessThreads(int threads) {
    witnessThreads = (int) requirePositive("witnessThreads", threads);
    return this;
  }

  /**
   * Makes the witness pool leave {@code threads} of its threads, but at most half, to device
   * transfers while every device has work. Default: a quarter of that limit.
   */
  public EngineBuilder transferThreads(int threads) {
    transferThreads = (int) requirePositive("transferThreads", threads);
    return this;
  }

  /** Computes up to {@code witnesses} witnesses concurrently. Default: 2 for each device. */
  public EngineBuilder maxConcurrentWitnesses(int witnesses) {
    maxConcurrentWitnesses = (int) requirePositive("maxConcurrentWitnesses", witnesses);
    return this;
  }

  /** Disables a device that passes no checkpoint within {@code timeout}. Default: 10 minutes. */
  public EngineBuilder stallTimeout(Duration timeout) {
    requirePositive("stallTimeout in nanoseconds", TimeUnit.NANOSECONDS.convert(timeout));
    stallTimeout = timeout;
    return this;
  }

  /**
   * Reports each span as it ends, from any thread. The listener must be quick. Whatever it throws
   * is logged.
   */
  public EngineBuilder timeline(Consumer<Span> listener) {
    timeline = listener;
    return this;
  }

  /** Opens the devices and starts the engine, which will close them. */
  public Engine build() {
    List<OpenDevice> opened = devices.isEmpty() ? backends.openAll() : devices;
    Settings settings =
        new Settings(
            backends,
            hostBytes < Long.MAX_VALUE ? hostBytes : machineBytes() / 10 * 9,
            idleTimeout,
            reuse,
            workersPerDevice,
            lookahead,
            batchSize,
            batchWait,
            witnessThreads,
            transferThreads,
            maxConcurrentWitnesses > 0 ? maxConcurrentWitnesses : 2 * opened.size(),
            stallTimeout,
            timeline);
    return new Engine(new Scheduler(settings, opened));
  }

  private static long requirePositive(String name, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(name + " must be positive: " + value);
    }
    return value;
  }

  /** The chosen values; the builder's methods explain each. */
  record Settings(
      Backends backends,
      long hostBytes,
      Duration idleTimeout,
      Reuse reuse,
      int workersPerDevice,
      int lookahead,
      int batchSize,
      Duration batchWait,
      int witnessThreads,
      int transferThreads,
      int maxConcurrentWitnesses,
      Duration stallTimeout,
      Consumer<Span> timeline) {
    void report(Span span) {
      try {
        timeline.accept(span);
      } catch (RuntimeException | Error e) {
        Scheduler.LOG.warn("the timeline listener failed: {}", e.toString());
      }
    }
  }
}
