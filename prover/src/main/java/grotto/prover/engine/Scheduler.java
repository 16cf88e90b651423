package grotto.prover.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import grotto.api.BackendException;
import grotto.api.backend.Device;
import grotto.prover.backends.OpenDevice;
import grotto.prover.engine.EngineBuilder.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The engine's event loop. One thread owns the jobs, the {@link Admission}, the {@link Dispatcher}
 * and the {@link KeyCache}; other threads {@link #post} events to it. After each event it admits
 * and dispatches whatever can start. Driver calls, I/O, logging and users' code never run on it.
 */
final class Scheduler {
  static final Logger LOG = LoggerFactory.getLogger(Engine.class);

  // Thread-safe.
  final Settings settings;
  final HostAllocator allocator = new HostAllocator();
  final PreemptionGate gate = new PreemptionGate();
  final Semaphore hostProofPermit = new Semaphore(1, true);
  final ExecutorService executor =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("grotto-engine-", 0).daemon().factory());
  final ForkJoinPool witnessPool;
  final ForkJoinPool criticalWitnessPool;
  final List<DeviceWorker> devices = new ArrayList<>();
  private final ScheduledThreadPoolExecutor loop =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("grotto-engine-scheduler").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());
  private final CompletableFuture<BackendException> halted = new CompletableFuture<>();
  private final CompletableFuture<EngineStatus> drained = new CompletableFuture<>();
  private volatile boolean closing;

  // Confined to the scheduler thread.
  final KeyCache keys = new KeyCache(this);
  final Admission admission = new Admission(this);
  final Dispatcher dispatcher = new Dispatcher(this);
  private final Map<Job, Set<PartitionRun>> unfinishedRuns = new LinkedHashMap<>();
  private @Nullable RuntimeException rejection;

  Scheduler(Settings settings, List<OpenDevice> openDevices) {
    this.settings = settings;
    witnessPool = new ForkJoinPool(settings.witnessThreads());
    criticalWitnessPool = new ForkJoinPool(settings.witnessThreads());
    openDevices.forEach(device -> devices.add(new DeviceWorker(this, devices.size(), device)));
    loop.setRemoveOnCancelPolicy(true);
    loop.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    post(this::detectStalls);
  }

  /** Runs an event on the scheduler thread. Thread-safe. */
  void post(Runnable event) {
    loop.execute(() -> handle(event));
  }

  /** Like {@link #post}, after a delay. */
  Future<?> postAfter(Duration delay, Runnable event) {
    return loop.schedule(() -> handle(event), NANOSECONDS.convert(delay), NANOSECONDS);
  }

  /** Starts an operation on the scheduler thread, where its result may complete too. */
  <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> operation) {
    return CompletableFuture.completedFuture(operation).thenComposeAsync(Supplier::get, this::post);
  }

  /** Runs blocking work on another thread. The result completes on the scheduler thread. */
  <T> CompletableFuture<T> offload(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, executor)
        .whenCompleteAsync((_, _) -> {}, this::post);
  }

  private void handle(Runnable event) {
    try {
      event.run();
      admission.admitPartitions();
      dispatcher.dispatchBatches();
      if (closing && unfinishedRuns.isEmpty() && keys.closeAll()) {
        drained.complete(createSnapshot());
      }
    } catch (RuntimeException | Error e) {
      halt(new BackendException("the scheduler failed: " + e, e));
    }
  }

  void addJob(Job job, Request request, KeySource.Version version) {
    if (rejection != null) {
      job.stop(rejection);
      executor.execute(job::finish);
      return;
    }
    CachedKey key = keys.acquire(request.key(), version, job.isCritical());
    Set<PartitionRun> runs = new LinkedHashSet<>();
    for (Partition partition : job.partitions()) {
      runs.add(new PartitionRun(this, partition, request.partitions().get(partition.index()), key));
    }
    unfinishedRuns.put(job, runs);
    if (request.timeout() != null) {
      Duration timeout = request.timeout();
      Future<?> timer = postAfter(timeout, () -> job.stop(JobStoppedException.timedOut(timeout)));
      var _ = job.onDone().thenRun(() -> timer.cancel(false));
    }
    if (!key.isLoaded()) {
      var _ = key.loaded.thenRun(() -> job.timings().add(key.loadTimings));
    }
    List.copyOf(runs).forEach(admission::enqueue);
  }

  /** Queues the partitions that waited for a key, or stops their jobs if it failed to load. */
  void onKeyChanged(CachedKey key, @Nullable Throwable failure) {
    for (PartitionRun run :
        unfinishedRuns.values().stream().flatMap(Set::stream).filter(r -> r.key == key).toList()) {
      if (failure != null) {
        run.job.stop(failure);
      } else if (run.state == PartitionRun.State.WAITING_FOR_KEY) {
        admission.enqueue(run);
      }
    }
  }

  /** Removes a stopped job's waiting partitions. The admitted ones stop at a checkpoint. */
  void onJobStopped(Job job) {
    post(
        () ->
            unfinishedRuns.getOrDefault(job, Set.of()).stream()
                .filter(run -> !run.isAdmitted())
                .toList()
                .forEach(this::finishRun));
  }

  void finishRun(PartitionRun run) {
    admission.remove(run);
    Set<PartitionRun> runs = Objects.requireNonNull(unfinishedRuns.get(run.job));
    runs.remove(run);
    if (runs.isEmpty()) {
      unfinishedRuns.remove(run.job);
      keys.release(run.key, run.job.isCritical());
      executor.execute(run.job::finish);
    }
  }

  <T> void addTask(Job job, long bytes, Function<Device, T> task, CompletableFuture<T> result) {
    unfinishedRuns.put(job, Set.of());
    if (rejection != null) {
      job.stop(rejection);
    }
    AtomicReference<T> value = new AtomicReference<>();
    var payload = new Dispatcher.Task(bytes, device -> value.set(task.apply(device)));
    var _ =
        dispatcher
            .enqueue(job.partitions().getFirst(), payload, Set.copyOf(devices), Set.of())
            .thenApply(Dispatcher.Outcome::requireSuccess)
            .whenComplete((_, _) -> unfinishedRuns.remove(job))
            .whenCompleteAsync(
                (_, failure) -> {
                  job.stop(failure == null ? JobStoppedException.cancelled() : failure);
                  var _ =
                      failure == null
                          ? result.complete(value.get())
                          : result.completeExceptionally(job.stopReason());
                  job.finish();
                },
                executor);
  }

  private void detectStalls() {
    devices.forEach(DeviceWorker::detectStall);
    var _ = postAfter(settings.stallTimeout().dividedBy(4), this::detectStalls);
  }

  void onDeviceDisabled(String reason) {
    if (devices.stream().allMatch(DeviceWorker::isDisabled)) {
      halt(new BackendException("no working device is left: " + reason));
    }
  }

  private void halt(BackendException reason) {
    rejectJobs(reason);
    executor.execute(() -> halted.complete(reason));
  }

  private List<Job> rejectJobs(RuntimeException reason) {
    rejection = reason;
    unfinishedRuns.keySet().forEach(job -> job.stop(reason));
    return List.copyOf(unfinishedRuns.keySet());
  }

  CompletionStage<BackendException> onHalt() {
    return halted.minimalCompletionStage();
  }

  /** Thread-safe. */
  void throwIfClosing() {
    if (closing) {
      throw JobStoppedException.engineClosed();
    }
  }

  /** Thread-safe. After {@link #shutDown} it returns the last snapshot. */
  EngineStatus takeSnapshot() {
    return CompletableFuture.supplyAsync(this::createSnapshot, loop)
        .applyToEither(drained, Function.identity())
        .join();
  }

  private EngineStatus createSnapshot() {
    return new EngineStatus(
        unfinishedRuns.entrySet().stream()
            .filter(entry -> !entry.getValue().isEmpty())
            .map(Map.Entry::getKey)
            .toList(),
        devices.stream().map(DeviceWorker::createStatus).toList(),
        keys.createStatus(),
        admission.createStatus(),
        settings.workersPerDevice(),
        settings.maxConcurrentWitnesses());
  }

  /** Blocks until every job is done and every key and device is closed. */
  void shutDown() {
    Supplier<List<Job>> stopJobs =
        () -> {
          closing = true;
          return rejectJobs(JobStoppedException.engineClosed());
        };
    CompletableFuture.supplyAsync(stopJobs, this::post).join().forEach(Job::awaitFailure);
    drained.join();
    devices.stream().map(device -> call(device::close)).toList().forEach(CompletableFuture::join);
    loop.shutdown();
    executor.shutdown();
    witnessPool.close();
    criticalWitnessPool.close();
    allocator.trimPool(0);
  }
}
