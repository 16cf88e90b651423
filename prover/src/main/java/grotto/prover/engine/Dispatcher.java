package grotto.prover.engine;

import static java.util.Comparator.comparingInt;

import grotto.api.BackendException;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceLostException;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Reuse;
import grotto.api.r1cs.Witness;
import grotto.prover.engine.PartitionRun.State;
import grotto.prover.groth16.Timings;
import grotto.prover.groth16.UnblindedProof;
import grotto.prover.retry.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Groups waiting work into batches and runs each on a device. Confined to the scheduler thread. */
final class Dispatcher {
  /** A batch waits for its next witness about as long as the transfer of a large key takes. */
  private static final Duration WITNESS_WAIT = Duration.ofSeconds(2);

  /** How much of a device a proof takes. */
  enum MemoryMode {
    SHARED,
    /** No other batch runs. */
    EXCLUSIVE,
    /** Exclusive, with every other key unloaded and its own loaded without tables. */
    EVICT_ALL
  }

  /** What a device computes. */
  sealed interface Payload {}

  /**
   * The MSMs of one witness.
   *
   * @param reloadOn the devices whose copy of the key may be corrupt
   */
  record Msms(CachedKey key, Witness witness, MemoryMode mode, Set<DeviceWorker> reloadOn)
      implements Payload {}

  /** Any other work, which needs {@code bytes} of the device's memory. */
  record Task(long bytes, Consumer<Device> body) implements Payload {}

  /** The end of a payload's batch. A successful task has neither a proof nor a failure. */
  record Outcome(Batch batch, @Nullable UnblindedProof proof, @Nullable RuntimeException failure) {
    Outcome requireSuccess() {
      if (failure != null) {
        throw failure;
      }
      return this;
    }
  }

  private record Work(
      Partition partition,
      Payload payload,
      Set<DeviceWorker> allowedDevices,
      Set<DeviceWorker> failedDevices,
      CompletableFuture<Outcome> outcome) {
    Job job() {
      return partition.job();
    }

    /** A device that failed this work gets it again only if no other is left. */
    List<DeviceWorker> findCandidates() {
      List<DeviceWorker> enabled = allowedDevices.stream().filter(d -> !d.isDisabled()).toList();
      List<DeviceWorker> untried =
          enabled.stream().filter(d -> !failedDevices.contains(d)).toList();
      return untried.isEmpty() ? enabled : untried;
    }
  }

  /** One task, or the MSMs of witnesses of one key, which share each pass over its points. */
  static final class Batch {
    final DeviceWorker device;
    private final List<Work> members;
    private final Payload payload;
    private final boolean isCritical;
    private final boolean isExclusive;
    private boolean ranConcurrently;
    private boolean isFaultRecorded;

    private Batch(DeviceWorker device, List<Work> members) {
      this.device = device;
      this.members = members;
      payload = members.getFirst().payload();
      isCritical = members.getFirst().job().isCritical();
      isExclusive =
          payload instanceof Msms msms
              && (msms.mode() != MemoryMode.SHARED
                  || (!isCritical && msms.key().hasMemoryContention()));
    }

    /** On the host, the witnesses are reserved already. */
    long bytes() {
      return switch (payload) {
        case Msms msms -> msms.key().getWorkingSetBytes(device.isOnHost() ? 0 : members.size());
        case Task task -> task.bytes();
      };
    }

    List<Partition> partitions() {
      return members.stream().map(Work::partition).toList();
    }

    /** Returns whether a retry could have more memory without evicting keys. */
    boolean sharedMemory() {
      return members.size() > 1 || (ranConcurrently && !isExclusive);
    }

    /** Counts one fault, however many partitions report this batch. */
    void recordFault(BackendException fault) {
      if (!isFaultRecorded) {
        isFaultRecorded = true;
        device.recordFault(fault);
      }
    }

    private List<Job> jobs() {
      return members.stream().map(Work::job).distinct().toList();
    }

    private void throwIfAllStopped() {
      if (members.stream().allMatch(work -> work.job().isStopped())) {
        members.getFirst().job().throwIfStopped();
      }
    }
  }

  private final Scheduler scheduler;
  private final FairQueue<Work> critical = new FairQueue<>(Work::partition);
  private final FairQueue<Work> normal = new FairQueue<>(Work::partition);
  private final List<Future<?>> timers = new ArrayList<>();

  Dispatcher(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Queues work. The result fails only if the work never reached a device. */
  CompletableFuture<Outcome> enqueue(
      Partition partition, Payload payload, Set<DeviceWorker> allowed, Set<DeviceWorker> failed) {
    Work work = new Work(partition, payload, allowed, failed, new CompletableFuture<>());
    (partition.job().isCritical() ? critical : normal).add(work);
    return work.outcome();
  }

  /** Starts what can start, and fails what is stopped or has no device left. */
  void dispatchBatches() {
    timers.forEach(timer -> timer.cancel(false));
    timers.clear();
    Set<DeviceWorker> reservedDevices = new HashSet<>();
    for (FairQueue<Work> queue : List.of(critical, normal)) {
      for (Work work : queue.toList()) {
        if (work.job().isStopped() || work.findCandidates().isEmpty()) {
          queue.remove(work);
          work.outcome()
              .completeExceptionally(
                  work.job().isStopped()
                      ? work.job().stopReason()
                      : new BackendException("no working device is left"));
        }
      }
      while (startNextBatch(queue, reservedDevices)) {}
    }
  }

  /** A device that work waits for is reserved for it, so that smaller work cannot starve it. */
  private boolean startNextBatch(FairQueue<Work> queue, Set<DeviceWorker> reservedDevices) {
    List<Work> waiting = queue.toList();
    for (Work work : waiting) {
      List<DeviceWorker> leastLoadedFirst =
          work.findCandidates().stream()
              .filter(device -> !reservedDevices.contains(device))
              .filter(device -> !(work.payload() instanceof Msms m && m.key().isLoadingOn(device)))
              .sorted(
                  comparingInt((DeviceWorker device) -> device.runningBatches.size())
                      .thenComparingInt(device -> device.index))
              .toList();
      List<DeviceWorker> fullDevices = new ArrayList<>();
      for (DeviceWorker device : leastLoadedFirst) {
        int maxSize = getMaxBatchSize(work, device);
        Batch batch = formBatch(work, waiting, device, maxSize);
        if (!hasCapacity(batch)) {
          fullDevices.add(device);
        } else if (batch.members.size() == maxSize || !scheduleWait(batch)) {
          batch.members.forEach(queue::serve);
          start(batch);
          return true;
        }
      }
      reservedDevices.addAll(fullDevices);
    }
    return false;
  }

  /** Limits a batch to the device's memory and to its share of the key's admitted partitions. */
  private int getMaxBatchSize(Work leader, DeviceWorker device) {
    if (!(leader.payload() instanceof Msms msms)
        || msms.mode() == MemoryMode.EVICT_ALL
        || leader.job().isCritical()) {
      return 1;
    }
    CachedKey key = msms.key();
    long share = (long) scheduler.settings.batchSize() * leader.job().partitions().size();
    int deviceCount = leader.findCandidates().size();
    if (deviceCount > 1 && !(key.streamsOn(device) && scheduler.settings.batchSize() > 1)) {
      long admittedCount =
          scheduler.admission.countAdmitted(run -> run.key == key && run.state != State.VERIFYING);
      long runningCount =
          device.runningBatches.stream()
              .filter(batch -> batch.payload instanceof Msms other && other.key() == key)
              .mapToLong(batch -> batch.members.size())
              .sum();
      long totalCount = Math.max(admittedCount, leader.job().partitions().size());
      share = Math.min(share, Math.ceilDiv(totalCount, deviceCount) - runningCount);
    }
    return key.getBatchCapacity(device, share);
  }

  private Batch formBatch(Work leader, List<Work> waiting, DeviceWorker device, int maxSize) {
    List<Work> members = new ArrayList<>(List.of(leader));
    Set<Job> jobs = new HashSet<>(Set.of(leader.job()));
    for (Work other : waiting) {
      if (members.size() < maxSize
          && other.partition() != leader.partition()
          && leader.payload() instanceof Msms first
          && other.payload() instanceof Msms msms
          && msms.key() == first.key()
          && msms.mode() == first.mode()
          && msms.reloadOn().equals(first.reloadOn())
          && other.findCandidates().contains(device)
          && (jobs.contains(other.job()) || jobs.size() < scheduler.settings.batchSize())) {
        members.add(other);
        jobs.add(other.job());
      }
    }
    return new Batch(device, members);
  }

  private boolean hasCapacity(Batch batch) {
    DeviceWorker device = batch.device;
    List<Batch> running = device.runningBatches;
    if (running.isEmpty() || batch.isExclusive) {
      return running.isEmpty();
    }
    if (batch.payload instanceof Msms msms
        && msms.reloadOn().contains(device)
        && running.stream().anyMatch(b -> b.payload instanceof Msms m && m.key() == msms.key())) {
      return false;
    }
    if (batch.isCritical) {
      return running.stream().noneMatch(other -> other.isCritical);
    }
    long budgetBytes =
        device.isOnHost()
            ? device.getHostVectorBytes() + scheduler.admission.getFreeBytes()
            : batch.payload instanceof Msms msms
                ? msms.key().getBatchBudgetBytes(device)
                : device.budgetBytes;
    return running.stream().noneMatch(other -> other.isExclusive)
        && running.stream().filter(other -> !other.isCritical).count()
            < scheduler.settings.workersPerDevice()
        && running.stream().mapToLong(Batch::bytes).sum() + batch.bytes() <= budgetBytes;
  }

  /**
   * Returns whether a partial batch waits to grow. An idle device waits only if the key streams,
   * because another pass then costs more than the wait.
   */
  private boolean scheduleWait(Batch batch) {
    boolean streams = batch.payload instanceof Msms msms && msms.key().streamsOn(batch.device);
    List<Job> jobs = batch.jobs();
    Duration wait = Duration.ZERO;
    if (streams
        && jobs.size() < scheduler.settings.batchSize()
        && jobs.stream().noneMatch(job -> job.priority() == Priority.HIGH)) {
      Duration maxAge = Collections.max(jobs.stream().map(Job::elapsed).toList());
      wait = scheduler.settings.batchWait().minus(maxAge);
    }
    if (!wait.isPositive()
        && (streams || !batch.device.isIdle())
        && scheduler.admission.countAdmitted(
                run -> run.state == State.COMPUTING_WITNESS && jobs.contains(run.job))
            > 0) {
      Span newest = batch.members.getLast().partition().getCurrentSpan();
      wait = WITNESS_WAIT.minusNanos(newest.end() - newest.start());
    }
    if (wait.isPositive()) {
      timers.add(scheduler.postAfter(wait, () -> {}));
    }
    return wait.isPositive();
  }

  private void start(Batch batch) {
    DeviceWorker device = batch.device;
    device.addBatch(batch);
    if (device.runningBatches.size() > 1) {
      device.runningBatches.forEach(running -> running.ranConcurrently = true);
    }
    batch.members.forEach(work -> work.partition().enterDevice(device));
    CompletableFuture<List<UnblindedProof>> proofs =
        switch (batch.payload) {
          case Msms msms -> computeMsms(batch, msms);
          case Task task ->
              callDevice(
                  batch,
                  target -> {
                    try (var _ = scheduler.gate.acquireTokenIf(batch.isCritical)) {
                      task.body().accept(target);
                    }
                    return List.of();
                  });
        };
    var _ = proofs.whenCompleteAsync((list, e) -> finish(batch, list, e), scheduler::post);
  }

  private CompletableFuture<List<UnblindedProof>> computeMsms(Batch batch, Msms leader) {
    boolean evictAll = leader.mode() == MemoryMode.EVICT_ALL;
    if (evictAll || leader.reloadOn().contains(batch.device)) {
      scheduler.keys.unloadCopies(batch.device, key -> evictAll || key == leader.key());
    }
    List<Witness> witnesses =
        batch.members.stream().map(work -> ((Msms) work.payload()).witness()).toList();
    Reuse reuse = evictAll ? Reuse.ONCE : scheduler.settings.reuse();
    Timings timings = new Timings();
    return scheduler
        .keys
        .getOrLoadCopy(leader.key(), batch.device, reuse, timings)
        .thenCompose(prover -> callDevice(batch, _ -> prover.computeMsms(witnesses, timings)))
        .whenComplete((_, _) -> batch.jobs().forEach(job -> job.timings().add(timings)));
  }

  private static <T> CompletableFuture<T> callDevice(Batch batch, Function<Device, T> work) {
    return batch.device.call(batch::throwIfAllStopped, () -> batch.isCritical, work);
  }

  private void finish(
      Batch batch, @Nullable List<UnblindedProof> proofs, @Nullable Throwable thrown) {
    batch.device.removeBatch(batch);
    RuntimeException failure = null;
    if (thrown != null && batch.payload instanceof Msms msms) {
      failure = Failures.translate(msms.key().provingKey().name(), thrown);
      if (failure instanceof InsufficientMemoryException && batch.sharedMemory()) {
        int size = batch.members.size();
        msms.key().markMemoryContention(size > 1 && batch.isExclusive, size);
      }
    } else if (thrown != null) {
      failure = Failures.translate(thrown);
    }
    if (failure instanceof DeviceLostException lost) {
      batch.recordFault(lost);
    }
    for (int i = 0; i < batch.members.size(); i++) {
      UnblindedProof proof = proofs == null || proofs.isEmpty() ? null : proofs.get(i);
      batch.members.get(i).outcome().complete(new Outcome(batch, proof, failure));
    }
  }
}
