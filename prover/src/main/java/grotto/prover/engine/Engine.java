package grotto.prover.engine;

import grotto.api.BackendException;
import grotto.api.backend.Device;
import grotto.api.internal.Futures;
import grotto.prover.backends.Backends;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * Proves many jobs concurrently. The witnesses, device work and verification of their partitions
 * overlap, on every device, and every proof is verified before it is returned. Thread-safe.
 *
 * {@snippet :
 * try (Engine engine = Engine.builder(Backends.builder().build()).build()) {
 *   KeySource key = KeySource.zkey(Path.of("circuit.zkey"));
 *   Job job = engine.submit(Request.of(key, (k, memory) -> Wtns.read(witnessFile, k, memory)));
 *   List<Proof> proofs = job.await().proofs();
 * }
 * }
 */
public final class Engine implements AutoCloseable {
  private final Scheduler scheduler;
  private long jobCount;
  private boolean closed;

  Engine(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Starts from the backends' choice of devices, and from their limits. */
  public static EngineBuilder builder(Backends backends) {
    return new EngineBuilder(backends);
  }

  /**
   * Queues a job and returns immediately. Its key starts to load unless the file's current version
   * is resident. The queue is unbounded, and a waiting job holds no witness.
   *
   * @throws IllegalStateException if the engine is closed
   */
  public Job submit(Request request) {
    KeySource.Version version = request.key().readVersion();
    synchronized (this) {
      Job job =
          createJob(
              request.label(),
              request.key().name(),
              request.priority(),
              request.partitions().size());
      scheduler.post(() -> scheduler.addJob(job, request, version));
      return job;
    }
  }

  /**
   * Runs a task that is not a proof on the first available device. It occupies one of the device's
   * workers, is preempted and stopped at its checkpoints like a proof, and is never retried.
   * Cancelling the result stops it.
   *
   * @param deviceBytes the memory that other work must leave to it
   * @throws IllegalStateException if the engine is closed
   */
  public synchronized <T> CompletableFuture<T> submitTask(
      String label, Priority priority, long deviceBytes, Function<Device, T> task) {
    Job job = createJob(label, "", priority, 1);
    CompletableFuture<T> result = new CompletableFuture<>();
    var _ = result.whenComplete((_, _) -> job.cancel());
    scheduler.post(() -> scheduler.addTask(job, deviceBytes, task, result));
    return result;
  }

  private Job createJob(String label, String key, Priority priority, int partitionCount) {
    requireOpen();
    return new Job(label, key, priority, partitionCount, jobCount++, scheduler::onJobStopped);
  }

  /**
   * Loads a key on every device unless it is resident. The result is whether it already was, and
   * fails as a job with this key would.
   */
  public CompletionStage<Boolean> preload(KeySource source) {
    KeySource.Version version = source.readVersion();
    synchronized (this) {
      requireOpen();
      return scheduler
          .call(() -> scheduler.keys.preload(source, version))
          .whenCompleteAsync((_, _) -> {}, scheduler.executor);
    }
  }

  /**
   * Frees every key with this name, and the pooled buffers.
   *
   * @return the bytes of their points and shapes, or nothing if none was resident
   * @throws grotto.api.BadInputException if one is loading, or a job needs it
   */
  public OptionalLong evict(String keyName) {
    CompletableFuture<OptionalLong> eviction;
    synchronized (this) {
      if (closed) {
        return OptionalLong.empty();
      }
      eviction = scheduler.call(() -> scheduler.keys.evict(keyName));
    }
    OptionalLong freedBytes = Futures.join(eviction);
    if (freedBytes.isPresent()) {
      scheduler.allocator.trimPool(0);
    }
    return freedBytes;
  }

  /** Returns a snapshot of what the engine is doing. It never waits for a device. */
  public EngineStatus getStatus() {
    return scheduler.takeSnapshot();
  }

  /** Completes when the last device has been disabled. From then on every job fails. */
  public CompletionStage<BackendException> onHalt() {
    return scheduler.onHalt();
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  /** Stops the jobs that are not done, waits for them, and closes the keys and the devices. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    scheduler.shutDown();
  }
}
