package grotto.prover.engine;

import grotto.api.backend.InsufficientMemoryException;
import grotto.prover.engine.EngineBuilder.Settings;
import grotto.prover.engine.EngineStatus.HostMemory;
import grotto.prover.engine.PartitionRun.State;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Starts partitions when the pipeline has a slot and the host budget has capacity, and accounts for
 * that budget. Critical partitions have their own queue, slots and share of the budget. Confined to
 * the scheduler thread.
 */
final class Admission {
  private static final long MAX_CRITICAL_SHARE_BYTES = 512L << 20;

  /** A batch occupies one slot, and each of its partitions a fraction. */
  private static final long SLOT_WEIGHT = 1 << 20;

  private final Scheduler scheduler;
  private final FairQueue<PartitionRun> critical = new FairQueue<>(run -> run.partition);
  private final FairQueue<PartitionRun> normal = new FairQueue<>(run -> run.partition);
  private final List<PartitionRun> admitted = new ArrayList<>();

  Admission(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /**
   * Queues a partition if its key allows. While a key is copied to the devices, which can take
   * minutes, one batch computes its witnesses and occupies no slot.
   */
  void enqueue(PartitionRun run) {
    CachedKey key = run.key;
    if (!key.isOpen()) {
      return;
    }
    int batchSize = getBatchSize(run);
    if (key.isLoaded()) {
      run.slotWeight = Math.ceilDiv(SLOT_WEIGHT, batchSize);
    } else if (key.earlyPartitionCount++ >= batchSize) {
      return;
    }
    run.state = State.QUEUED;
    run.partition.enterStage(Stage.QUEUED);
    getQueue(run).add(run);
  }

  private int getBatchSize(PartitionRun run) {
    long partitionCount = (long) scheduler.settings.batchSize() * run.job.partitions().size();
    int size = 1;
    if (!run.job.isCritical()) {
      for (DeviceWorker device : scheduler.devices) {
        size = Math.max(size, run.key.getBatchCapacity(device, partitionCount));
      }
    }
    return size;
  }

  void remove(PartitionRun run) {
    if (run.isAdmitted()) {
      admitted.remove(run);
    } else {
      getQueue(run).remove(run);
    }
  }

  private FairQueue<PartitionRun> getQueue(PartitionRun run) {
    return run.job.isCritical() ? critical : normal;
  }

  long countAdmitted(Predicate<PartitionRun> filter) {
    return admitted.stream().filter(filter).count();
  }

  void admitPartitions() {
    if (admitFrom(critical)) {
      admitFrom(normal);
    }
  }

  /** Returns false if the head of the queue waits for memory. */
  private boolean admitFrom(FairQueue<PartitionRun> queue) {
    for (PartitionRun run; (run = queue.peek()) != null && hasSlot(run); ) {
      long requiredBytes = getRequiredBytes(run.key);
      long availableBytes = getAvailableBytes(run);
      if (run.job.isStopped()) {
        scheduler.finishRun(run);
      } else if (requiredBytes <= availableBytes) {
        queue.serve(run);
        start(run, availableBytes);
      } else if (scheduler.keys.reclaimHostMemory(run.key, admitted.isEmpty())
          || !admitted.isEmpty()) {
        return false;
      } else {
        run.job.stop(
            new InsufficientMemoryException(
                "host memory", requiredBytes, Math.max(0, availableBytes)));
      }
    }
    return true;
  }

  /** Partitions that are being verified free their slots, but only for a bounded backlog. */
  private boolean hasSlot(PartitionRun candidate) {
    Settings settings = scheduler.settings;
    boolean isCritical = candidate.job.isCritical();
    long pipelineWeight = 0;
    long totalWeight = 0;
    int witnessCount = 0;
    for (PartitionRun run : admitted) {
      if (run.job.isCritical() == isCritical) {
        totalWeight += run.slotWeight;
        pipelineWeight += run.state == State.VERIFYING ? 0 : run.slotWeight;
        witnessCount += run.state == State.COMPUTING_WITNESS ? 1 : 0;
      }
    }
    long slotsPerDevice =
        isCritical ? 2 : (long) settings.workersPerDevice() + settings.lookahead();
    long slotCount = slotsPerDevice * scheduler.devices.size();
    return (isCritical || witnessCount < settings.maxConcurrentWitnesses())
        && pipelineWeight / SLOT_WEIGHT < slotCount
        && totalWeight / SLOT_WEIGHT < slotCount + settings.witnessThreads();
  }

  private void start(PartitionRun run, long maxPooledBytes) {
    int threads = scheduler.settings.witnessThreads();
    int transferThreads = Math.min(scheduler.settings.transferThreads(), threads / 2);
    boolean hasIdleDevice = scheduler.devices.stream().anyMatch(DeviceWorker::isIdle);
    scheduler.witnessPool.setParallelism(hasIdleDevice ? threads : threads - transferThreads);
    admitted.add(run);
    run.state = State.COMPUTING_WITNESS;
    run.reservedBytes = run.key.witnessBytes();
    run.partition.enterStage(Stage.WITNESS);
    scheduler.executor.execute(() -> run.run(maxPooledBytes));
  }

  /** Returns the witness's size, plus enough for a device on the host to run one batch. */
  private long getRequiredBytes(CachedKey key) {
    long vectorBytes = 0;
    for (DeviceWorker device : scheduler.devices) {
      if (device.isOnHost()) {
        vectorBytes =
            Math.max(vectorBytes, key.getWorkingSetBytes(0) - device.getHostVectorBytes());
      }
    }
    return key.witnessBytes() + vectorBytes;
  }

  private long getAvailableBytes(PartitionRun run) {
    boolean canUseAll = run.job.isCritical() || admitted.isEmpty();
    long criticalShare = Math.min(MAX_CRITICAL_SHARE_BYTES, scheduler.settings.hostBytes() / 8);
    return getFreeBytes() - (canUseAll ? 0 : criticalShare);
  }

  /** Returns the unused part of the host budget. Pooled witness buffers count as unused. */
  long getFreeBytes() {
    HostMemory memory = createStatus();
    return memory.budget() - memory.reserved() - memory.resident();
  }

  /** Adds to a partition's reservation if the budget allows, and returns whether it did. */
  boolean tryReserve(PartitionRun run, long bytes) {
    boolean fits = bytes <= getAvailableBytes(run);
    run.reservedBytes += fits ? bytes : 0;
    return fits;
  }

  HostMemory createStatus() {
    long reservedBytes = 0;
    for (PartitionRun run : admitted) {
      reservedBytes += Math.max(run.reservedBytes, run.memory.leasedBytes());
    }
    long residentBytes = scheduler.keys.getShapeBytes();
    for (DeviceWorker device : scheduler.devices) {
      reservedBytes += device.getRunningHostBytes();
      residentBytes += device.getHostBytes() - device.getRunningHostBytes();
    }
    return new HostMemory(
        scheduler.settings.hostBytes(),
        reservedBytes,
        residentBytes,
        scheduler.allocator.pooledBytes());
  }
}
