package grotto.server.jobs;

import com.google.common.hash.HashCode;
import grotto.prover.engine.Job;
import grotto.prover.engine.Partition;
import grotto.prover.engine.Priority;
import grotto.prover.engine.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A job from the arrival of its request, through decoding, to its outcome. */
public final class JobHandle {
  private final String id;
  private final JobKind kind;
  private final Priority priority;
  private final long arrivalNanos = System.nanoTime();
  private final CompletableFuture<JobOutcome> outcome = new CompletableFuture<>();
  private volatile @Nullable Job engineJob;
  private volatile boolean cancelled;

  final String client;
  final String requestId;
  final @Nullable HashCode payloadDigest;

  /** The callers that wait for the proof. Guarded by the {@link JobRegistry}'s monitor. */
  int callerCount = 1;

  JobHandle(
      String id,
      JobKind kind,
      Priority priority,
      Submission submission,
      @Nullable HashCode payloadDigest) {
    this.id = id;
    this.kind = kind;
    this.priority = priority;
    this.client = submission.client();
    this.requestId = submission.requestId();
    this.payloadDigest = payloadDigest;
  }

  public String id() {
    return id;
  }

  public JobKind kind() {
    return kind;
  }

  public Priority priority() {
    return priority;
  }

  public Duration getAge() {
    return Duration.ofNanos(System.nanoTime() - arrivalNanos);
  }

  /** Returns the job's partitions; there are none until the request is decoded. */
  public List<Partition> partitions() {
    Job job = engineJob;
    return job == null ? List.of() : job.partitions();
  }

  public boolean hasStarted() {
    Job job = engineJob;
    return job != null && job.hasStarted();
  }

  /** Returns a new future, which completes normally however the job ends. */
  public CompletableFuture<JobOutcome> onOutcome() {
    return outcome.copy();
  }

  void cancel() {
    cancelled = true;
    Job job = engineJob;
    if (job != null) {
      job.cancel();
    }
  }

  boolean isCancelled() {
    return cancelled;
  }

  void throwIfCancelled() {
    if (cancelled) {
      throw new CancellationException("cancelled");
    }
  }

  void setEngineJob(Job job) {
    engineJob = job;
    if (cancelled) {
      job.cancel();
    }
  }

  JobTimes computeTimes() {
    List<Partition> all = partitions();
    List<Partition> first = all.subList(0, Math.min(1, all.size()));
    return new JobTimes(
        sumTimes(first, Stage.QUEUED).plus(sumTimes(first, Stage.READY)),
        sumTimes(first, Stage.KEY),
        sumTimes(all, Stage.WITNESS),
        sumTimes(all, Stage.DEVICE),
        sumTimes(all, Stage.VERIFY),
        getAge());
  }

  private static Duration sumTimes(List<Partition> partitions, Stage stage) {
    return partitions.stream().map(p -> p.getTimeIn(stage)).reduce(Duration.ZERO, Duration::plus);
  }

  void complete(JobOutcome result) {
    outcome.complete(result);
  }
}
