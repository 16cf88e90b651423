package grotto.prover.engine;

import static grotto.prover.engine.Scheduler.LOG;

import grotto.api.BackendException;
import grotto.api.Checkpoint;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceLostException;
import grotto.prover.backends.OpenDevice;
import grotto.prover.engine.Dispatcher.Batch;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A device, its running batches and its health. Every call to the device goes through {@link
 * #call}. Confined to the scheduler thread, except where a method says otherwise.
 */
final class DeviceWorker {
  /** More than one partition's attempts, so that one job cannot disable a device. */
  private static final int MAX_CONSECUTIVE_FAULTS = 5;

  private static final long SAMPLE_INTERVAL_NANOS = Duration.ofMillis(50).toNanos();

  private record Call(CompletableFuture<?> result, AtomicLong lastCheckpointNanos) {}

  private record MemorySample(long usedBytes, long hostBytes, long nanos) {}

  final int index;
  final String name;
  final long budgetBytes;
  final List<Batch> runningBatches = new ArrayList<>();

  /** The size of the points of every key that is loaded or loading here. */
  long keyBytes;

  /** Completes when everything released so far has been freed. */
  CompletableFuture<Boolean> pendingRelease = CompletableFuture.completedFuture(true);

  private final Scheduler scheduler;
  private final String backend;
  private final Device device;
  private final DeviceInfo info;
  private final List<Call> calls = new ArrayList<>();
  private final Object sampleLock = new Object();
  private volatile MemorySample sample = new MemorySample(0, 0, System.nanoTime());
  private volatile boolean hung;
  private long usedBytesWithoutBatches;
  private long busyNanos;
  private long busySinceNanos;
  private long faultCount;
  private int consecutiveFaultCount;
  private @Nullable String disabledReason;

  DeviceWorker(Scheduler scheduler, int index, OpenDevice openDevice) {
    this.scheduler = scheduler;
    this.index = index;
    backend = openDevice.backend();
    device = openDevice.device();
    info = device.info();
    name = openDevice.toString();
    budgetBytes =
        info.memoryBytes() == 0
            ? scheduler.settings.hostBytes()
            : Math.min(scheduler.settings.backends().limits().deviceBytes(), info.memoryBytes());
  }

  /** Thread-safe. */
  boolean isOnHost() {
    return info.memoryBytes() == 0;
  }

  /** Returns whether a call may still be running, so that nothing it uses may be freed. */
  boolean isHung() {
    return hung;
  }

  boolean isDisabled() {
    return disabledReason != null;
  }

  boolean isIdle() {
    return !isDisabled() && runningBatches.isEmpty();
  }

  /**
   * Runs work on its own thread, after the pending releases. The result completes on the scheduler
   * thread, and fails if the device hangs.
   *
   * @param stopCheck throws to stop the work at a checkpoint
   */
  <T> CompletableFuture<T> call(
      Runnable stopCheck, BooleanSupplier isCritical, Function<Device, T> work) {
    return pendingRelease.thenCompose(_ -> start(stopCheck, isCritical, work));
  }

  private <T> CompletableFuture<T> start(
      Runnable stopCheck, BooleanSupplier isCritical, Function<Device, T> work) {
    if (hung) {
      return CompletableFuture.failedFuture(newStallException());
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    Call call = new Call(result, new AtomicLong(System.nanoTime()));
    Runnable poll =
        () -> {
          if (hung) {
            throw newStallException();
          }
          stopCheck.run();
          long now = System.nanoTime();
          call.lastCheckpointNanos().setOpaque(now);
          if (now - sample.nanos() > SAMPLE_INTERVAL_NANOS) {
            sampleMemory();
          }
        };
    calls.add(call);
    var _ =
        scheduler
            .offload(
                () -> {
                  try {
                    return Checkpoint.callWithHook(
                        scheduler.gate.createHook(isCritical, poll), () -> work.apply(device));
                  } finally {
                    sampleMemory();
                  }
                })
            .whenComplete(
                (value, failure) -> {
                  calls.remove(call);
                  if (calls.isEmpty() || runningBatches.isEmpty()) {
                    usedBytesWithoutBatches = sample.usedBytes();
                  }
                  var _ =
                      failure == null
                          ? result.complete(value)
                          : result.completeExceptionally(failure);
                });
    return result;
  }

  /** Runs on the device's threads. The lock keeps an older sample from replacing a newer one. */
  private void sampleMemory() {
    synchronized (sampleLock) {
      try {
        sample = new MemorySample(device.bytesInUse(), device.hostBytesInUse(), System.nanoTime());
      } catch (RuntimeException e) {
        sample = new MemorySample(0, 0, System.nanoTime());
      }
    }
  }

  /** Closes something on the device and frees its pools. The result never fails. */
  CompletableFuture<Boolean> release(Runnable close) {
    return runCleanup(
        () -> {
          close.run();
          device.trimMemory();
        });
  }

  /** Closes the device unless it hangs. The result never fails. */
  CompletableFuture<Boolean> close() {
    return runCleanup(device::close);
  }

  private CompletableFuture<Boolean> runCleanup(Runnable cleanup) {
    Function<Device, Boolean> work =
        _ -> {
          try {
            cleanup.run();
          } catch (RuntimeException e) {
            LOG.warn("device {}, {} could not free its memory: {}", index, name, e.getMessage());
          }
          return true;
        };
    pendingRelease = call(() -> {}, () -> true, work).exceptionally(_ -> false);
    return pendingRelease;
  }

  void addBatch(Batch batch) {
    if (runningBatches.isEmpty()) {
      busySinceNanos = System.nanoTime();
    }
    runningBatches.add(batch);
  }

  void removeBatch(Batch batch) {
    runningBatches.remove(batch);
    if (runningBatches.isEmpty()) {
      busyNanos += System.nanoTime() - busySinceNanos;
    }
  }

  /** Returns the host memory that the running batches have allocated or will allocate. */
  long getRunningHostBytes() {
    return isOnHost() ? runningBatches.stream().mapToLong(Batch::bytes).sum() : 0;
  }

  /** Returns the host memory for vectors, running or pooled, of a device on the host. */
  long getHostVectorBytes() {
    MemorySample latest = sample;
    long keyCopyBytes = Math.min(usedBytesWithoutBatches, latest.usedBytes());
    return Math.max(latest.hostBytes() - keyCopyBytes, getRunningHostBytes());
  }

  /** Returns all the host memory that the device holds, or will hold for its running batches. */
  long getHostBytes() {
    MemorySample latest = sample;
    long keyCopyBytes = isOnHost() ? Math.min(usedBytesWithoutBatches, latest.usedBytes()) : 0;
    return Math.max(latest.hostBytes(), keyCopyBytes + getRunningHostBytes());
  }

  /** Disables the device and fails its calls if one has passed no checkpoint within the timeout. */
  void detectStall() {
    long deadline = System.nanoTime() - scheduler.settings.stallTimeout().toNanos();
    if (calls.stream().anyMatch(call -> call.lastCheckpointNanos().get() - deadline < 0)) {
      hung = true;
      disable(newStallException());
      List<Call> stalled = List.copyOf(calls);
      calls.clear();
      stalled.forEach(call -> call.result().completeExceptionally(newStallException()));
    }
  }

  private BackendException newStallException() {
    long seconds = scheduler.settings.stallTimeout().toSeconds();
    return new BackendException(name + " made no progress for " + seconds + " s");
  }

  void recordSuccess() {
    consecutiveFaultCount = 0;
  }

  void recordFault(BackendException fault) {
    faultCount++;
    scheduler.executor.execute(
        () -> {
          LOG.warn("fault on device {}, {}: {}", index, name, fault.getMessage());
          LOG.debug("stack trace of the fault", fault);
        });
    if (++consecutiveFaultCount >= MAX_CONSECUTIVE_FAULTS || fault instanceof DeviceLostException) {
      disable(fault);
    }
  }

  private void disable(BackendException lastFault) {
    if (disabledReason == null) {
      String reason = String.valueOf(lastFault.getMessage());
      disabledReason = reason;
      scheduler.executor.execute(() -> LOG.error("retired device {}, {}: {}", index, name, reason));
      scheduler.onDeviceDisabled(reason);
    }
  }

  DeviceStatus createStatus() {
    long currentNanos = runningBatches.isEmpty() ? 0 : System.nanoTime() - busySinceNanos;
    return new DeviceStatus(
        backend,
        info,
        budgetBytes,
        sample.usedBytes(),
        runningBatches.stream().flatMap(batch -> batch.partitions().stream()).toList(),
        Duration.ofNanos(busyNanos + currentNanos),
        faultCount,
        disabledReason);
  }
}
