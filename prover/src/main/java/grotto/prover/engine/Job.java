package grotto.prover.engine;

import static java.util.Objects.requireNonNull;

import grotto.api.GrottoException;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Timings;
import grotto.prover.retry.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A request in an engine. A job is done, however it ends, only when nothing of it runs any more and
 * its memory is back in the pool.
 */
public final class Job {
  private final String label;
  private final String key;
  private final Priority priority;
  private final long sequence;
  private final Consumer<Job> onStop;
  private final long submittedNanos = System.nanoTime();
  private final List<Partition> partitions;
  private final Timings timings = new Timings();
  private final AtomicReference<@Nullable RuntimeException> stopReason = new AtomicReference<>();
  private final CompletableFuture<Job> done = new CompletableFuture<>();
  private volatile @Nullable RuntimeException failure;
  private volatile long endedNanos;

  Job(
      String label,
      String key,
      Priority priority,
      int partitionCount,
      long sequence,
      Consumer<Job> onStop) {
    this.label = label;
    this.key = key;
    this.priority = priority;
    this.sequence = sequence;
    this.onStop = onStop;
    partitions = IntStream.range(0, partitionCount).mapToObj(i -> new Partition(this, i)).toList();
  }

  /** Returns the request's label. */
  public String label() {
    return label;
  }

  /** Returns the name of the request's key. */
  public String key() {
    return key;
  }

  /** Returns the request's priority. */
  public Priority priority() {
    return priority;
  }

  /** Returns the job's partitions, which show its progress. */
  public List<Partition> partitions() {
    return partitions;
  }

  /** Returns whether work on any partition has begun. */
  public boolean hasStarted() {
    return partitions.stream().anyMatch(Partition::hasStarted);
  }

  /** Returns the time from submission until the job was done, or until now. */
  public Duration elapsed() {
    return Duration.ofNanos((done.isDone() ? endedNanos : System.nanoTime()) - submittedNanos);
  }

  /** Stops the job at its next checkpoints. It does nothing to a job that is done. */
  public void cancel() {
    stop(JobStoppedException.cancelled());
  }

  /** Completes, always normally, when the job is done. */
  public CompletionStage<Job> onDone() {
    return done.minimalCompletionStage();
  }

  /** Waits until the job is done and returns why it has no proofs, if it has none. */
  public Optional<RuntimeException> awaitFailure() {
    done.join();
    return Optional.ofNullable(failure);
  }

  /**
   * Waits until the job is done and returns its proofs.
   *
   * @throws GrottoException if it failed
   * @throws JobStoppedException if it was stopped
   */
  public Result await() {
    Optional<RuntimeException> failed = awaitFailure();
    if (failed.isPresent()) {
      throw failed.get();
    }
    List<ProvedStatement> proofs = partitions.stream().map(Partition::proof).toList();
    List<String> devices = partitions.stream().map(Partition::deviceName).distinct().toList();
    return new Result(proofs, devices, timings);
  }

  long sequence() {
    return sequence;
  }

  boolean isCritical() {
    return priority == Priority.CRITICAL;
  }

  Timings timings() {
    return timings;
  }

  /** The first reason is the one reported. */
  void stop(Throwable reason) {
    if (stopReason.compareAndSet(null, Failures.translate(reason))) {
      onStop.accept(this);
    }
  }

  boolean isStopped() {
    return stopReason.get() != null;
  }

  RuntimeException stopReason() {
    return requireNonNull(stopReason.get());
  }

  void throwIfStopped() {
    if (isStopped()) {
      throw stopReason();
    }
  }

  /** Runs users' callbacks, so never on the scheduler thread. */
  void finish() {
    for (Partition partition : partitions) {
      if (partition.stage() != Stage.DONE) {
        partition.enterStage(Stage.FAILED);
        failure = stopReason();
      }
    }
    endedNanos = System.nanoTime();
    done.complete(this);
  }
}
