package grotto.prover.engine;

import static com.google.common.util.concurrent.Uninterruptibles.tryAcquireUninterruptibly;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.Checkpoint;
import grotto.api.backend.Device;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.internal.Futures;
import grotto.api.r1cs.Witness;
import grotto.prover.backends.OpenDevice;
import grotto.prover.engine.Dispatcher.MemoryMode;
import grotto.prover.engine.Dispatcher.Outcome;
import grotto.prover.groth16.Phase;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.UnblindedProof;
import grotto.prover.retry.Attempts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Takes one partition from its witness to a verified proof. Once admitted it runs on its own
 * thread, and asks the scheduler for whatever the retry policy needs.
 */
final class PartitionRun {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  /** The scheduler's view of a partition's progress. */
  enum State {
    WAITING_FOR_KEY,
    QUEUED,
    COMPUTING_WITNESS,
    DISPATCHED,
    VERIFYING
  }

  final Partition partition;
  final Job job;
  final CachedKey key;
  final HostAllocator.Lease memory;
  private final Scheduler scheduler;
  private final WitnessSource source;

  // Confined to the scheduler thread.
  State state = State.WAITING_FOR_KEY;
  long slotWeight;
  long reservedBytes;

  PartitionRun(Scheduler scheduler, Partition partition, WitnessSource source, CachedKey key) {
    this.scheduler = scheduler;
    this.partition = partition;
    this.source = source;
    this.key = key;
    job = partition.job();
    memory = scheduler.allocator.new Lease();
  }

  boolean isAdmitted() {
    return state.compareTo(State.QUEUED) > 0;
  }

  /** The first partition to fail stops the job. */
  void run(long maxPooledBytes) {
    try (memory;
        PreemptionGate.Token token = scheduler.gate.acquireTokenIf(job.isCritical())) {
      scheduler.allocator.trimPool(maxPooledBytes);
      Runnable hook = scheduler.gate.createHook(job::isCritical, job::throwIfStopped);
      Witness witness = computeWitness(hook);
      ProvedStatement proof = Checkpoint.callWithHook(hook, () -> prove(witness, token));
      scheduler.settings.report(partition.succeed(proof));
    } catch (RuntimeException | Error e) {
      job.stop(e);
    } finally {
      scheduler.post(() -> scheduler.finishRun(this));
    }
  }

  private Witness computeWitness(Runnable hook) {
    Supplier<Witness> work =
        () -> job.timings().time(Phase.WITNESS, () -> source.get(key.provingKey(), memory));
    Witness witness =
        Futures.join(
            CompletableFuture.supplyAsync(
                () -> Checkpoint.callWithHook(hook, work),
                job.isCritical() ? scheduler.criticalWitnessPool : scheduler.witnessPool));
    key.provingKey().requireCompatible(witness);
    return witness;
  }

  private ProvedStatement prove(Witness witness, PreemptionGate.Token token) {
    try {
      var attempts = new ScheduledAttempts(witness, token);
      ProvedStatement proof = Prover.prove(key.provingKey(), witness, attempts, job.timings());
      scheduler.post(attempts.lastDevice()::recordSuccess);
      return proof;
    } catch (BadInputException e) {
      scheduler.post(() -> scheduler.keys.invalidate(key));
      throw e;
    }
  }

  /** Runs an operation on the scheduler thread and waits for its result. */
  private <T> T await(Supplier<CompletableFuture<T>> operation) {
    return Futures.join(scheduler.call(operation));
  }

  private final class ScheduledAttempts implements Attempts<UnblindedProof> {
    private final Witness witness;
    private final PreemptionGate.Token token;
    private final Set<DeviceWorker> allowedDevices = new HashSet<>();
    private final List<DeviceWorker> triedDevices = new ArrayList<>();
    private final Set<DeviceWorker> devicesWithInvalidProof = new HashSet<>();
    private MemoryMode mode = MemoryMode.SHARED;

    ScheduledAttempts(Witness witness, PreemptionGate.Token token) {
      this.witness = witness;
      this.token = token;
      scheduler.devices.stream().filter(key::canRunOn).forEach(allowedDevices::add);
    }

    DeviceWorker lastDevice() {
      return triedDevices.getLast();
    }

    @Override
    public Attempt<UnblindedProof> runAttempt() {
      Outcome outcome = computeMsms();
      while (outcome.failure() instanceof InsufficientMemoryException shortage) {
        reduceMemoryDemand(outcome, shortage);
        outcome = computeMsms();
      }
      triedDevices.add(outcome.batch().device);
      if (outcome.proof() != null) {
        // Another attempt follows only if this proof is invalid.
        devicesWithInvalidProof.add(outcome.batch().device);
      }
      return new ScheduledAttempt(PartitionRun.this, outcome);
    }

    private Outcome computeMsms() {
      boolean isKeyLoaded = key.loaded.isDone();
      scheduler.settings.report(partition.enterStage(isKeyLoaded ? Stage.READY : Stage.KEY));
      var msms = new Dispatcher.Msms(key, witness, mode, Set.copyOf(devicesWithInvalidProof));
      Set<DeviceWorker> allowed = Set.copyOf(allowedDevices);
      Set<DeviceWorker> failed = Set.copyOf(triedDevices);
      Outcome outcome =
          awaitOutcome(
              () -> {
                state = State.DISPATCHED;
                return scheduler
                    .dispatcher
                    .enqueue(partition, msms, allowed, failed)
                    .whenComplete((_, _) -> state = State.VERIFYING);
              });
      // A retry may have to wait for the work that the token pauses.
      token.close();
      return outcome;
    }

    /** Never asks a device for the same memory twice. */
    private void reduceMemoryDemand(Outcome outcome, InsufficientMemoryException shortage) {
      if (mode != MemoryMode.EVICT_ALL) {
        mode = outcome.batch().sharedMemory() ? MemoryMode.EXCLUSIVE : MemoryMode.EVICT_ALL;
        return;
      }
      mode = MemoryMode.EXCLUSIVE;
      allowedDevices.remove(outcome.batch().device);
      if (allowedDevices.stream().allMatch(DeviceWorker::isDisabled)) {
        throw shortage;
      }
    }

    /** Host proofs run one at a time, because each uses every processor. */
    @Override
    public Optional<UnblindedProof> computeOnHost(Function<Device, UnblindedProof> computation) {
      while (!tryAcquireUninterruptibly(scheduler.hostProofPermit, POLL_INTERVAL)) {
        job.throwIfStopped();
      }
      long bytes = key.getWorkingSetBytes(0);
      try {
        if (await(
            () -> completedFuture(scheduler.admission.tryReserve(PartitionRun.this, bytes)))) {
          try (OpenDevice host = scheduler.settings.backends().openHost()) {
            return Optional.of(computation.apply(host.device()));
          }
        }
        return Optional.empty();
      } catch (BackendException unavailable) {
        return Optional.empty();
      } finally {
        scheduler.post(() -> reservedBytes = key.witnessBytes());
        scheduler.hostProofPermit.release();
      }
    }

    @Override
    public UnblindedProof computeOnDevice(Function<Device, UnblindedProof> computation) {
      AtomicReference<UnblindedProof> proof = new AtomicReference<>();
      runTask(
          lastDevice(), key.getWorkingSetBytes(1), device -> proof.set(computation.apply(device)));
      return requireNonNull(proof.get());
    }
  }

  private void runTask(DeviceWorker device, long bytes, Consumer<Device> body) {
    var task = new Dispatcher.Task(bytes, body);
    awaitOutcome(() -> scheduler.dispatcher.enqueue(partition, task, Set.of(device), Set.of()))
        .requireSuccess();
  }

  private Outcome awaitOutcome(Supplier<CompletableFuture<Outcome>> enqueue) {
    Outcome outcome = await(enqueue);
    if (outcome.batch().device.isHung()) {
      memory.leakBuffers();
    }
    scheduler.settings.report(partition.enterStage(Stage.VERIFY));
    job.throwIfStopped();
    return outcome;
  }

  private record ScheduledAttempt(PartitionRun run, Outcome outcome)
      implements Attempts.Attempt<UnblindedProof> {
    @Override
    public String deviceName() {
      return outcome.batch().device.name;
    }

    @Override
    public UnblindedProof getProof() {
      return requireNonNull(outcome.requireSuccess().proof());
    }

    @Override
    public void runOnDevice(Consumer<Device> check) {
      run.runTask(outcome.batch().device, 0, check);
    }

    @Override
    public void recordFault(BackendException fault) {
      run.scheduler.post(() -> outcome.batch().recordFault(fault));
    }
  }
}
