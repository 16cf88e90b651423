package grotto.prover.engine;

import static grotto.prover.engine.Scheduler.LOG;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.Checkpoint;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Reuse;
import grotto.prover.engine.CachedKey.Contents;
import grotto.prover.engine.EngineStatus.KeyStatus;
import grotto.prover.groth16.Phase;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.retry.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Loads each version of a key once, and keeps it until it is stale or its memory is needed.
 * Confined to the scheduler thread.
 */
final class KeyCache {
  private final Scheduler scheduler;
  private final List<CachedKey> keys = new ArrayList<>();
  private int pendingReleaseCount;

  KeyCache(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Pins a key. A load outlives its jobs, so that a client's retry finds the key resident. */
  CachedKey acquire(KeySource source, KeySource.Version version, boolean isCritical) {
    CachedKey key = find(source).orElse(null);
    if (key != null && version.replaces(key.version)) {
      invalidate(key);
      key = null;
    }
    boolean isAbsent = key == null;
    if (key == null) {
      key = new CachedKey(source, version);
      keys.add(key);
    }
    key.userCount++;
    key.criticalUserCount.addAndGet(isCritical ? 1 : 0);
    if (isAbsent) {
      load(key);
    } else if (key.isOpen() && scheduler.devices.stream().anyMatch(key::streamsOn)) {
      // Another key may have reached its idle timeout since this one was loaded.
      for (DeviceWorker device : scheduler.devices) {
        ensureCapacity(device, key);
      }
    }
    return key;
  }

  private Optional<CachedKey> find(KeySource source) {
    return keys.stream().filter(key -> !key.stale && key.source.isSameKey(source)).findAny();
  }

  void release(CachedKey key, boolean isCritical) {
    key.userCount--;
    key.criticalUserCount.addAndGet(isCritical ? -1 : 0);
    key.lastUsedNanos = System.nanoTime();
    closeIfStale(key);
  }

  /** Makes later jobs open the file again. The jobs that hold this version keep it. */
  void invalidate(CachedKey key) {
    key.stale = true;
    closeIfStale(key);
  }

  private void closeIfStale(CachedKey key) {
    if (key.stale && key.isEvictable() && keys.contains(key)) {
      var _ = close(key);
    }
  }

  CompletableFuture<Boolean> preload(KeySource source, KeySource.Version version) {
    CachedKey key = acquire(source, version, false);
    boolean wasResident = key.isLoaded();
    return key.loaded.whenComplete((_, _) -> release(key, false)).thenApply(_ -> wasResident);
  }

  private void load(CachedKey key) {
    long startNanos = System.nanoTime();
    Runnable hook = scheduler.gate.createHook(key::isCritical, scheduler::throwIfClosing);
    var _ =
        scheduler
            .offload(() -> Checkpoint.callWithHook(hook, () -> open(key)))
            .thenCompose(contents -> copyToDevices(key, contents))
            .whenComplete(
                (_, thrown) -> {
                  RuntimeException failure =
                      thrown == null ? null : Failures.translate(key.source.name(), thrown);
                  if (failure == null) {
                    long endNanos = System.nanoTime();
                    var span =
                        new Span(key.source.name(), 0, Stage.KEY, Span.HOST, startNanos, endNanos);
                    scheduler.executor.execute(() -> scheduler.settings.report(span));
                    key.loaded.complete(null);
                  } else {
                    key.stale = true;
                    key.loaded.completeExceptionally(failure);
                  }
                  scheduler.onKeyChanged(key, failure);
                  closeIfStale(key);
                });
  }

  private static Contents open(CachedKey key) {
    ProvingKey opened = key.loadTimings.time(Phase.KEY_LOAD, key.source.opener());
    try {
      return Contents.measure(opened);
    } catch (RuntimeException | Error e) {
      opened.close();
      throw e;
    }
  }

  private CompletableFuture<Void> copyToDevices(CachedKey key, Contents contents) {
    key.contents = contents;
    requireCapacity(key);
    List<CompletableFuture<?>> copies = new ArrayList<>();
    for (DeviceWorker device : scheduler.devices) {
      if (!device.isDisabled() && key.canRunOn(device)) {
        ensureCapacity(device, key);
        copies.add(
            getOrLoadCopy(key, device, scheduler.settings.reuse(), key.loadTimings)
                .handle((_, thrown) -> thrown != null && tolerateFailure(key, device, thrown)));
      }
    }
    scheduler.onKeyChanged(key, null);
    return allOf(copies.stream());
  }

  /** Rejects a key whose proofs can never fit. */
  private void requireCapacity(CachedKey key) {
    if (scheduler.devices.stream().noneMatch(key::canRunOn)) {
      DeviceWorker largest =
          scheduler.devices.stream().max(comparingLong(device -> device.budgetBytes)).orElseThrow();
      throw new InsufficientMemoryException(
          largest.isOnHost() ? "host memory" : "device memory",
          key.getMinimumBytes(largest),
          largest.budgetBytes);
    }
    long hostBytes = key.shapeBytes() + key.witnessBytes();
    if (hostBytes > scheduler.settings.hostBytes()) {
      throw new InsufficientMemoryException(
          "host memory", hostBytes, scheduler.settings.hostBytes());
    }
  }

  /** A device that fails the first load tries again with each batch. A corrupt key does not. */
  private boolean tolerateFailure(CachedKey key, DeviceWorker device, Throwable thrown) {
    switch (Failures.translate(key.provingKey().name(), thrown)) {
      case InsufficientMemoryException e ->
          scheduler.executor.execute(
              () -> LOG.warn("key {} on {}: {}", key.source.name(), device.name, e.getMessage()));
      case BackendException fault -> device.recordFault(fault);
      case RuntimeException other -> throw other;
    }
    return true;
  }

  CompletableFuture<Prover> getOrLoadCopy(
      CachedKey key, DeviceWorker device, Reuse reuse, Timings timings) {
    CompletableFuture<Prover> existing = key.copies.get(device);
    if (existing != null) {
      return existing;
    }
    CompletableFuture<Prover> copy =
        device.call(
            scheduler::throwIfClosing,
            key::isCritical,
            target -> Prover.load(key.provingKey(), target, reuse, timings));
    key.copies.put(device, copy);
    device.keyBytes += key.pointBytes();
    return copy.whenComplete(
        (_, failure) -> {
          if (failure != null) {
            key.copies.remove(device);
            device.keyBytes -= key.pointBytes();
          }
        });
  }

  /** Frees the copies on a device of the keys that match. No running batch may use them. */
  void unloadCopies(DeviceWorker device, Predicate<CachedKey> filter) {
    keys.stream().filter(filter).forEach(key -> unloadCopy(key, device));
  }

  private boolean unloadCopy(CachedKey key, DeviceWorker device) {
    CompletableFuture<Prover> copy = key.copies.get(device);
    if (copy == null || !copy.isDone()) {
      return false;
    }
    key.copies.remove(device);
    device.keyBytes -= key.pointBytes();
    var _ = trackRelease(device.release(copy.join()::close));
    return true;
  }

  private CompletableFuture<?> trackRelease(CompletableFuture<?> release) {
    pendingReleaseCount++;
    return release.whenComplete((_, _) -> pendingReleaseCount--);
  }

  /** Streaming a key is slower than evicting one that has reached its idle timeout. */
  private void ensureCapacity(DeviceWorker device, CachedKey key) {
    while (key.exceedsResidentBudget(device)
        && evictOldest(other -> other.isLargeOn(device) && isExpired(other))) {}
  }

  private boolean isExpired(CachedKey key) {
    return key.getIdleTime().compareTo(scheduler.settings.idleTimeout()) >= 0;
  }

  /**
   * Returns whether some host memory is being freed. An event follows when it has been.
   *
   * @param force whether nothing else runs, so that any key or copy may be evicted
   */
  boolean reclaimHostMemory(CachedKey requiredKey, boolean force) {
    if (pendingReleaseCount > 0 || evictOldest(key -> force || isExpired(key))) {
      return true;
    }
    if (force) {
      for (CachedKey key : keys.stream().sorted(comparing(key -> key == requiredKey)).toList()) {
        for (DeviceWorker device : scheduler.devices) {
          if (device.getHostBytes() > 0 && unloadCopy(key, device)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean evictOldest(Predicate<CachedKey> filter) {
    Optional<CachedKey> oldest =
        keys.stream()
            .filter(key -> key.isEvictable() && filter.test(key))
            .max(comparing(CachedKey::getIdleTime));
    oldest.ifPresent(
        key -> {
          scheduler.executor.execute(() -> LOG.info("evicting key {}", key.source.name()));
          var _ = close(key);
        });
    return oldest.isPresent();
  }

  CompletableFuture<OptionalLong> evict(String name) {
    List<CachedKey> matches = keys.stream().filter(key -> key.source.name().equals(name)).toList();
    if (!matches.stream().allMatch(CachedKey::isEvictable)) {
      throw new BadInputException("key " + name + " is in use; evict it when its jobs are done");
    }
    OptionalLong bytes =
        matches.stream().mapToLong(key -> key.pointBytes() + key.shapeBytes()).reduce(Long::sum);
    return allOf(matches.stream().map(this::close)).thenApply(_ -> bytes);
  }

  /** Closes every evictable key, and returns whether all keys are now closed. */
  boolean closeAll() {
    List.copyOf(keys).forEach(this::invalidate);
    return keys.isEmpty() && pendingReleaseCount == 0;
  }

  private CompletableFuture<?> close(CachedKey key) {
    keys.remove(key);
    scheduler.devices.forEach(device -> unloadCopy(key, device));
    return trackRelease(
        allOf(scheduler.devices.stream().map(device -> device.pendingRelease))
            .thenCompose(_ -> scheduler.offload(() -> unmap(key))));
  }

  /** A hung device may still read the mapping. */
  private boolean unmap(CachedKey key) {
    boolean isSafe = key.isOpen() && scheduler.devices.stream().noneMatch(DeviceWorker::isHung);
    if (isSafe) {
      key.provingKey().close();
    }
    return isSafe;
  }

  private static CompletableFuture<Void> allOf(Stream<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }

  long getShapeBytes() {
    return keys.stream().mapToLong(CachedKey::shapeBytes).sum();
  }

  List<KeyStatus> createStatus() {
    return keys.stream()
        .map(
            key ->
                new KeyStatus(
                    key.source.name(),
                    key.pointBytes(),
                    key.shapeBytes(),
                    (int) key.copies.values().stream().filter(CompletableFuture::isDone).count(),
                    key.userCount,
                    key.getIdleTime()))
        .toList();
  }
}
