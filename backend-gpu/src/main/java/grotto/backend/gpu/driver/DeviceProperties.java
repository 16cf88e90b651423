package grotto.backend.gpu.driver;

/**
 * The device properties that the host code depends on.
 *
 * @param target identifies the devices and drivers that can share compiled programs
 * @param computeUnitCount the number of multiprocessors or cores
 * @param maxWorkGroupSize the maximum number of threads in a work group
 * @param sharedMemoryBytes the maximum shared memory of a work group
 * @param maxAllocationBytes the maximum size of one buffer
 */
public record DeviceProperties(
    String target,
    Kind kind,
    int computeUnitCount,
    int maxWorkGroupSize,
    long sharedMemoryBytes,
    long maxAllocationBytes) {
  /** The kinds of device for which different code is generated. */
  public enum Kind {
    /** A GPU whose compiler accepts inline PTX. */
    PTX,
    /** Any other accelerator. */
    PORTABLE,
    /** The host CPU, accessed through a driver. */
    HOST
  }
}
