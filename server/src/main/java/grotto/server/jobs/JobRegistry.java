package grotto.server.jobs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.HashCode;
import grotto.prover.engine.Priority;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import grotto.server.jobs.ResultStore.GroupKey;
import grotto.server.jobs.ResultStore.StoredJob;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Admits jobs, and tracks their ids, callers and stored results. Thread-safe and bounded. */
final class JobRegistry {
  private static final int MAX_ID_LENGTH = 256;

  /** A full queue must not cost a block or a deadline, so these priorities have extra slots. */
  private static final Map<Priority, Integer> RESERVED_QUEUE_SLOTS =
      Map.of(Priority.HIGH, 16, Priority.CRITICAL, 32);

  /** Extra slots that only PoSts may use, whatever priority other jobs claim. */
  private static final int POST_QUEUE_SLOTS = 32;

  private enum State {
    RUNNING,
    DRAINING,
    STOPPED
  }

  /** {@code isNew} is false if the caller was attached to a job that was already running. */
  record Admission(JobHandle job, boolean isNew) {}

  private final int maxJobs;
  private final Map<String, JobHandle> activeJobs = new LinkedHashMap<>();
  private final ResultStore results = new ResultStore();
  private final Map<JobKind, JobCounters> counters = new EnumMap<>(JobKind.class);
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private State state = State.RUNNING;

  JobRegistry(int maxJobs) {
    this.maxJobs = maxJobs;
    for (JobKind kind : JobKind.values()) {
      counters.put(kind, JobCounters.ZERO);
    }
  }

  /** Registers a job, or attaches to the active one with the same request id and payload. */
  Admission submitOrAttach(JobKind kind, Submission submission) {
    String requestId = submission.requestId();
    if (requestId.length() > MAX_ID_LENGTH) {
      throw new ServiceException(
          ErrorCode.INVALID_INPUT,
          "request_id has %d characters, more than the limit of %d"
              .formatted(requestId.length(), MAX_ID_LENGTH));
    }
    HashCode digest = requestId.isEmpty() ? null : submission.payloadDigest().get();
    Priority priority = requireNonNullElse(submission.priority(), kind.defaultPriority());
    synchronized (this) {
      Optional<JobHandle> duplicate =
          digest == null ? Optional.empty() : findDuplicate(requestId, digest);
      if (duplicate.isPresent()) {
        duplicate.get().callerCount++;
        return new Admission(duplicate.get(), false);
      }
      requireCapacity(kind, priority);
      submission.upload().retain(priority);
      JobHandle job =
          new JobHandle(chooseId(requestId, digest), kind, priority, submission, digest);
      activeJobs.put(job.id(), job);
      return new Admission(job, true);
    }
  }

  private Optional<JobHandle> findDuplicate(String requestId, HashCode digest) {
    return activeJobs.values().stream()
        .filter(job -> job.requestId.equals(requestId))
        .filter(job -> digest.equals(job.payloadDigest) && !job.isCancelled())
        .findAny();
  }

  private void requireCapacity(JobKind kind, Priority priority) {
    if (state == State.STOPPED || (state == State.DRAINING && !kind.isPost())) {
      throw new ServiceException(ErrorCode.STOPPING, "the daemon is stopping");
    }
    int extraSlots = RESERVED_QUEUE_SLOTS.getOrDefault(priority, 0);
    if (kind.isPost() && extraSlots > 0) {
      extraSlots += POST_QUEUE_SLOTS;
    }
    if (activeJobs.size() - extraSlots >= maxJobs) {
      throw new ServiceException(
          ErrorCode.OVERLOADED,
          "the queue is full, with " + activeJobs.size() + " jobs (daemon.max_jobs)");
    }
  }

  /** A finished job's id is reused only by a request with the same payload. */
  private String chooseId(String requestId, @Nullable HashCode digest) {
    if (digest == null) {
      return UUID.randomUUID().toString();
    }
    boolean isTaken =
        activeJobs.containsKey(requestId)
            || results
                .find(requestId)
                .filter(job -> !digest.equals(job.payloadDigest()))
                .isPresent();
    return isTaken ? requestId + "~" + UUID.randomUUID() : requestId;
  }

  /** Records {@code outcome} and passes it to the job's callers. */
  void finish(JobHandle job, JobOutcome outcome) {
    boolean isCircom = job.kind() == JobKind.CIRCOM;
    StoredJob stored =
        new StoredJob(
            new GroupKey(job.client, job.kind(), outcome.failure() != null),
            job.payloadDigest,
            isCircom ? null : outcome.encode(),
            System.nanoTime());
    synchronized (this) {
      activeJobs.remove(job.id());
      if (!isCircom || !job.requestId.isEmpty()) {
        results.put(job.id(), stored);
      }
      counters.merge(job.kind(), JobCounters.of(outcome), JobCounters::plus);
    }
    job.complete(outcome);
    completeDrainIfIdle();
  }

  /** Adds a caller to the active Filecoin job with this id, if there is one. */
  synchronized Optional<JobHandle> attach(String id) {
    Optional<JobHandle> found = findActive(id).filter(job -> job.kind() != JobKind.CIRCOM);
    found.ifPresent(job -> job.callerCount++);
    return found;
  }

  synchronized void detach(JobHandle job) {
    if (--job.callerCount == 0) {
      job.cancel();
    }
  }

  synchronized Optional<JobHandle> findActive(String id) {
    return Optional.ofNullable(activeJobs.get(id));
  }

  synchronized Optional<StoredJob> findFinished(String id) {
    return results.find(id);
  }

  /** Returns the unfinished jobs, oldest first. */
  synchronized List<JobHandle> listActive() {
    return List.copyOf(activeJobs.values());
  }

  synchronized Map<JobKind, JobCounters> copyCounters() {
    return new EnumMap<>(counters);
  }

  /** Admits only PoSts from now on. The result completes, and admission ends, when none is left. */
  CompletableFuture<Void> drain() {
    synchronized (this) {
      if (state == State.RUNNING) {
        state = State.DRAINING;
      }
    }
    completeDrainIfIdle();
    return drained.copy();
  }

  synchronized void stopAdmission() {
    state = State.STOPPED;
  }

  private void completeDrainIfIdle() {
    synchronized (this) {
      if (state == State.RUNNING || !activeJobs.isEmpty()) {
        return;
      }
      state = State.STOPPED;
    }
    drained.complete(null);
  }
}
