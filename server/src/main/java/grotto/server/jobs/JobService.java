package grotto.server.jobs;

import grotto.api.BadInputException;
import grotto.filecoin.ProofRequest;
import grotto.prover.aggregation.AggregateProof;
import grotto.prover.engine.Engine;
import grotto.prover.engine.Job;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Result;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.SafeText;
import grotto.server.errors.ServiceException;
import grotto.server.jobs.JobRegistry.Admission;
import grotto.server.jobs.ResultStore.StoredJob;
import grotto.server.keys.KeyCatalog;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Runs jobs on the engine for every adapter. A job runs until it ends, is cancelled, or every
 * caller that submitted or attached has called {@link #detach}. Thread-safe.
 */
public final class JobService implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobService.class);

  /** An upper bound for the few hundred points of one sector's aggregate. */
  private static final long AGGREGATION_DEVICE_BYTES = 64 << 20;

  private final Engine engine;
  private final KeyCatalog keys;
  private final JobRegistry registry;
  private final RequestDecoders decoders = new RequestDecoders();
  private final long startNanos = System.nanoTime();

  private record Output(Result result, @Nullable AggregateProof aggregate) {}

  /** Creates a service that admits {@code maxJobs} unfinished jobs of normal priority. */
  public JobService(Engine engine, KeyCatalog keys, int maxJobs) {
    this.engine = engine;
    this.keys = keys;
    this.registry = new JobRegistry(maxJobs);
  }

  /**
   * Starts a Filecoin job, or attaches to the one with the same request id and payload.
   *
   * @throws ServiceException if the daemon is full or stopping
   */
  public JobHandle submit(Submission submission, ProofRequest request) {
    return submit(submission, new FilecoinJobRequest(request, keys.filecoin()));
  }

  JobHandle submit(Submission submission, JobRequest request) {
    Admission admission = registry.submitOrAttach(request.kind(), submission);
    if (admission.isNew()) {
      startJob(admission.job(), request, submission.upload());
    }
    return admission.job();
  }

  private void startJob(JobHandle job, JobRequest request, Upload upload) {
    var _ =
        decoders
            .decode(request, job, upload.heldBytes())
            .thenCompose(
                decoded -> {
                  Job running =
                      engine.submit(decoded.withLabel(job.id()).withPriority(job.priority()));
                  job.setEngineJob(running);
                  return running.onDone();
                })
            .thenApply(Job::await)
            .thenCompose(result -> aggregateIfRequired(job, request, result))
            .whenComplete(
                (output, failure) -> {
                  upload.release();
                  finishJob(job, request, output, failure);
                });
  }

  private CompletableFuture<Output> aggregateIfRequired(
      JobHandle job, JobRequest request, Result result) {
    return request
        .getAggregationTask(result)
        .map(
            task ->
                engine
                    .submitTask(job.id(), job.priority(), AGGREGATION_DEVICE_BYTES, task)
                    .thenApply(aggregate -> new Output(result, aggregate)))
        .orElseGet(() -> CompletableFuture.completedFuture(new Output(result, null)));
  }

  private void finishJob(
      JobHandle job, JobRequest request, @Nullable Output output, @Nullable Throwable thrown) {
    ServiceException failure = thrown == null ? null : request.classifyFailure(thrown);
    JobOutcome outcome =
        new JobOutcome(
            output == null ? null : output.result,
            output == null ? null : output.aggregate,
            failure == null ? null : redactPaths(failure),
            job.computeTimes());
    LOG.atLevel(failure == null || outcome.isCancelled() ? Level.INFO : Level.WARN)
        .log(
            "{} {}, {} ms: {}",
            job.kind(),
            SafeText.quote(job.id()),
            outcome.times().total().toMillis(),
            failure == null
                ? "proved by " + String.join(", ", outcome.requireResult().devices())
                : describeForLog(job, failure));
    request.recordOutcome(outcome);
    registry.finish(job, outcome);
  }

  /** A message about a circom request may quote its secret inputs. */
  private static String describeForLog(JobHandle job, ServiceException failure) {
    return job.kind() == JobKind.CIRCOM && failure.code() != ErrorCode.INTERNAL
        ? failure.code().name()
        : failure.getMessage();
  }

  /** Converts any exception to an error that may be sent to a client. */
  public ServiceException toClientError(Throwable failure) {
    return redactPaths(ServiceException.from(failure));
  }

  private ServiceException redactPaths(ServiceException failure) {
    return new ServiceException(failure.code(), keys.redactPaths(failure.getMessage()));
  }

  /** Adds a caller to the unfinished Filecoin job with this id, if there is one. */
  public Optional<JobHandle> attach(String id) {
    return registry.attach(id);
  }

  /** Removes one caller. Removing the last cancels the job. */
  public void detach(JobHandle job) {
    registry.detach(job);
  }

  /**
   * Returns a finished Filecoin job's outcome.
   *
   * @throws ServiceException if none is stored
   */
  public EncodedOutcome getStoredOutcome(String id) {
    return registry
        .findFinished(id)
        .map(StoredJob::outcome)
        .orElseThrow(() -> ServiceException.notFound("job", id));
  }

  /**
   * Cancels a job for all its callers, and returns false if it had already finished.
   *
   * @throws ServiceException if the id is unknown
   */
  public boolean cancel(String id) {
    Optional<JobHandle> job = registry.findActive(id);
    if (job.isEmpty() && registry.findFinished(id).isEmpty()) {
      throw ServiceException.notFound("job", id);
    }
    job.ifPresent(JobHandle::cancel);
    return job.isPresent();
  }

  /** Returns the number of waiting jobs that precede {@code job} by priority or age. */
  public int getQueuePosition(JobHandle job) {
    int position = 0;
    boolean isOlder = true;
    for (JobHandle other : registry.listActive()) {
      isOlder &= other != job;
      int order = other.priority().compareTo(job.priority());
      position += !other.hasStarted() && (order > 0 || (order == 0 && isOlder)) ? 1 : 0;
    }
    return job.hasStarted() ? 0 : position;
  }

  /** Loads a key on every device. The result is true if it was already resident. */
  public CompletionStage<Boolean> preloadKey(String name) {
    return engine.preload(getKeySource(name));
  }

  /**
   * Evicts a key, and returns its size if it was resident.
   *
   * @throws ServiceException if it is unknown or in use
   */
  public OptionalLong evictKey(String name) {
    KeySource source = getKeySource(name);
    try {
      return engine.evict(source.name());
    } catch (BadInputException inUse) {
      throw new ServiceException(ErrorCode.KEY_IN_USE, String.valueOf(inUse.getMessage()));
    }
  }

  /** Evicts a key that may no longer be in the catalog, and returns false if it is in use. */
  boolean evictIfIdle(String name) {
    try {
      engine.evict(name);
      return true;
    } catch (BadInputException inUse) {
      return false;
    }
  }

  private KeySource getKeySource(String name) {
    return keys.findSource(name)
        .orElseThrow(() -> ServiceException.notFound("circuit or key", name));
  }

  public Snapshot takeSnapshot() {
    return new Snapshot(
        Duration.ofNanos(System.nanoTime() - startNanos),
        engine.getStatus(),
        registry.listActive(),
        registry.copyCounters(),
        keys.filecoin().findMissingCircuits());
  }

  /** Admits only PoSts from now on. The result completes when no job is left. */
  public CompletableFuture<Void> drain() {
    return registry.drain();
  }

  /** Cancels every job but the PoSts. */
  public void cancelAllButPosts() {
    registry.listActive().stream().filter(job -> !job.kind().isPost()).forEach(JobHandle::cancel);
  }

  /** Stops admission, cancels the remaining jobs and waits for them. */
  public void cancelAll() {
    registry.stopAdmission();
    registry.listActive().forEach(JobHandle::cancel);
    registry.drain().join();
  }

  @Override
  public void close() {
    cancelAll();
    decoders.close();
  }
}
