package grotto.prover.engine;

import static java.util.Objects.requireNonNull;

import grotto.api.r1cs.Block;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a key: its open file, its copies on the devices and the memory that its proofs
 * need. Confined to the scheduler thread, except for its contents and {@link #isCritical}.
 */
final class CachedKey {
  private static final int SMALL_KEY_DIVISOR = 64;
  private static final int MAX_BATCH_SIZE = 64;
  private static final Duration CONTENTION_PERIOD = Duration.ofMinutes(1);

  /** An open key and its sizes, measured off the scheduler thread. */
  record Contents(
      ProvingKey key,
      long pointBytes,
      long shapeBytes,
      long witnessBytes,
      long minimumDeviceBytes,
      List<Long> workingSets) {
    static Contents measure(ProvingKey key) {
      Shape shape = key.shape();
      long shapeBytes = shape.coefficients().byteSize() + shape.fieldWireMask().words().byteSize();
      for (Block block : shape.blocks()) {
        for (SparseMatrix matrix :
            Stream.of(block.a(), block.b(), block.c()).filter(Objects::nonNull).toList()) {
          shapeBytes += matrix.rowStarts().byteSize() + matrix.terms().byteSize();
        }
      }
      List<Long> workingSets =
          IntStream.rangeClosed(0, MAX_BATCH_SIZE).mapToObj(key::estimateWorkingSetBytes).toList();
      return new Contents(
          key,
          key.pointBytes(),
          shapeBytes,
          key.estimateWitnessBytes(),
          key.estimateMinimumDeviceBytes(),
          workingSets);
    }
  }

  final KeySource source;
  final KeySource.Version version;

  /** Completes when every device has loaded the key or failed to. */
  final CompletableFuture<Void> loaded = new CompletableFuture<>();

  final Timings loadTimings = new Timings();
  final Map<DeviceWorker, CompletableFuture<Prover>> copies = new HashMap<>();
  volatile @Nullable Contents contents;
  final AtomicInteger criticalUserCount = new AtomicInteger();
  int userCount;
  int earlyPartitionCount;
  long lastUsedNanos = System.nanoTime();

  /** Whether new jobs must open the file again, because it has changed or is corrupt. */
  boolean stale;

  private long contentionEndNanos = System.nanoTime();
  private int contendedBatchSize;

  CachedKey(KeySource source, KeySource.Version version) {
    this.source = source;
    this.version = version;
  }

  boolean isCritical() {
    return criticalUserCount.get() > 0;
  }

  boolean isOpen() {
    return contents != null;
  }

  boolean isLoaded() {
    return loaded.isDone() && !loaded.isCompletedExceptionally();
  }

  boolean isLoadingOn(DeviceWorker device) {
    CompletableFuture<Prover> copy = copies.get(device);
    return !isLoaded() || (copy != null && !copy.isDone());
  }

  boolean isEvictable() {
    return userCount == 0 && loaded.isDone();
  }

  Duration getIdleTime() {
    return Duration.ofNanos(userCount > 0 ? 0 : System.nanoTime() - lastUsedNanos);
  }

  ProvingKey provingKey() {
    return requireNonNull(contents).key();
  }

  long pointBytes() {
    return isOpen() ? requireNonNull(contents).pointBytes() : 0;
  }

  long shapeBytes() {
    return isOpen() ? requireNonNull(contents).shapeBytes() : 0;
  }

  long witnessBytes() {
    return requireNonNull(contents).witnessBytes();
  }

  long getWorkingSetBytes(int batchSize) {
    return requireNonNull(contents).workingSets().get(batchSize);
  }

  /** A device with its own memory can evict vectors and the witness between steps. */
  long getMinimumBytes(DeviceWorker device) {
    return device.isOnHost()
        ? getWorkingSetBytes(1)
        : requireNonNull(contents).minimumDeviceBytes();
  }

  boolean canRunOn(DeviceWorker device) {
    return getMinimumBytes(device) <= device.budgetBytes;
  }

  /** Returns whether the key is large enough to evict others from a device, or to be evicted. */
  boolean isLargeOn(DeviceWorker device) {
    return pointBytes() > device.budgetBytes / SMALL_KEY_DIVISOR;
  }

  /** Returns what a device has left for batches if this key and its others all stay resident. */
  private long getRemainingBytes(DeviceWorker device) {
    return device.budgetBytes - device.keyBytes - (copies.containsKey(device) ? 0 : pointBytes());
  }

  /** Returns whether a device cannot hold this key together with one proof and its scratch. */
  boolean exceedsResidentBudget(DeviceWorker device) {
    return isLargeOn(device)
        && getRemainingBytes(device) < Math.max(getWorkingSetBytes(1), device.budgetBytes / 4);
  }

  /** Returns whether each batch transfers the key's points to the device. */
  boolean streamsOn(DeviceWorker device) {
    return !device.isOnHost() && exceedsResidentBudget(device);
  }

  /** Returns the memory for all batches on a device. More work must not evict a resident key. */
  long getBatchBudgetBytes(DeviceWorker device) {
    return isLargeOn(device) && !streamsOn(device) ? getRemainingBytes(device) : device.budgetBytes;
  }

  /** Returns how many partitions, from 1 to {@code maxSize}, fit in one batch on a device. */
  int getBatchCapacity(DeviceWorker device, long maxSize) {
    long limit = Math.min(maxSize, hasMemoryContention() ? contendedBatchSize : MAX_BATCH_SIZE);
    long budgetBytes = device.isOnHost() ? 0 : getBatchBudgetBytes(device);
    if (!device.isOnHost() && getWorkingSetBytes(1) > budgetBytes) {
      // The device evicts vectors, so the witnesses compete only with the minimum.
      budgetBytes += getWorkingSetBytes(0) - getMinimumBytes(device);
    }
    int size = 1;
    while (size < limit && getWorkingSetBytes(size + 1) <= budgetBytes) {
      size++;
    }
    return size;
  }

  /** Returns whether the key's batches recently ran out of memory, and so run exclusively. */
  boolean hasMemoryContention() {
    return contentionEndNanos - System.nanoTime() > 0;
  }

  void markMemoryContention(boolean halveBatchSize, int failedBatchSize) {
    int size = hasMemoryContention() ? contendedBatchSize : MAX_BATCH_SIZE;
    contendedBatchSize = halveBatchSize ? Math.min(size, failedBatchSize / 2) : size;
    contentionEndNanos = System.nanoTime() + CONTENTION_PERIOD.toNanos();
  }
}
