package grotto.prover.engine;

import grotto.api.backend.DeviceInfo;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of what an engine is doing.
 *
 * @param jobs the jobs that are not done, oldest first
 * @param workersPerDevice how many batches a device may run concurrently, besides a critical one
 * @param maxConcurrentWitnesses how many witnesses may be computed concurrently, besides critical
 *     ones
 */
public record EngineStatus(
    List<Job> jobs,
    List<DeviceStatus> devices,
    List<KeyStatus> keys,
    HostMemory memory,
    int workersPerDevice,
    int maxConcurrentWitnesses) {
  /**
   * A device.
   *
   * @param usedBytes its memory in use, as sampled at its last checkpoint or call
   * @param running the partitions on it now
   * @param busy the time during which it has had at least one partition
   * @param disabledReason its last fault if it gets no more work, else null
   */
  public record DeviceStatus(
      String backend,
      DeviceInfo info,
      long budgetBytes,
      long usedBytes,
      List<Partition> running,
      Duration busy,
      long faults,
      @Nullable String disabledReason) {}

  /**
   * A key that is resident or loading.
   *
   * @param devices the number of devices that hold it
   * @param users the jobs that need it
   */
  public record KeyStatus(
      String name, long pointBytes, long shapeBytes, int devices, int users, Duration idle) {}

  /**
   * The host budget, in bytes.
   *
   * @param reserved the witnesses of admitted partitions, and the vectors of batches that run on
   *     the host
   * @param resident shapes, and whatever else the devices hold on the host, their pools included
   * @param pooled idle witness buffers, which are freed when their memory is needed
   */
  public record HostMemory(long budget, long reserved, long resident, long pooled) {
    /** Returns the bytes that the engine holds. */
    public long used() {
      return reserved + resident + pooled;
    }
  }
}
