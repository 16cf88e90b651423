package grotto.api.backend;

import grotto.api.curve.Curve;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Witness;

/**
 * An open device. It overrides the accessor of each ability that it declares.
 *
 * <p>Every call on a device or its abilities returns when its work is done, may come from any
 * thread and may run beside others that write different handles. It takes only this device's
 * handles. A fault is a {@link grotto.api.BackendException}, and use of a closed device or handle
 * an {@link IllegalStateException}.
 */
public interface Device extends AutoCloseable {
  /** Returns the description that this device was opened with. */
  DeviceInfo info();

  /** Allocates a vector of zeros. */
  default Vector allocate(Curve curve, long size) {
    return new HostVector(curve, size);
  }

  /** Makes a witness available to the device. Its memory must outlive the handle. */
  default DeviceWitness upload(Witness witness) {
    return new HostWitness(witness);
  }

  /**
   * Multiplies vector[row] by the value of matrix A or B in that row, and zeroes the rest. A device
   * with limited memory overrides it to need no second vector.
   */
  default void multiplyByRows(
      DeviceMatrices matrices, MatrixId matrix, DeviceWitness witness, Vector vector) {
    try (Vector rows = allocate(vector.curve(), vector.size())) {
      vectors().evaluate(matrices, matrix, witness, rows);
      vectors().multiply(vector, vector, rows);
    }
  }

  /** Returns the ability {@link Ability#MSM}. */
  default Msm msm() {
    throw new UnsupportedOperationException(info().name() + " does not support MSM");
  }

  /** Returns the ability {@link Ability#NTT}. */
  default Ntt ntt() {
    throw new UnsupportedOperationException(info().name() + " does not support NTT");
  }

  /** Returns the ability {@link Ability#VECTORS}. */
  default VectorOps vectors() {
    throw new UnsupportedOperationException(info().name() + " does not support vectors");
  }

  /** Returns the ability {@link Ability#POINT_VECTORS}. */
  default PointVectorOps pointVectors() {
    throw new UnsupportedOperationException(info().name() + " does not support point vectors");
  }

  /** Returns the bytes that open handles hold; pools and caches do not count. */
  default long bytesInUse() {
    return 0;
  }

  /**
   * Returns the host memory that the device holds, pinned and pooled buffers included. It must be
   * quick.
   */
  default long hostBytesInUse() {
    return info().memoryBytes() == 0 ? bytesInUse() : 0;
  }

  /** Frees the host memory that the device keeps pooled for later calls. */
  default void trimMemory() {}

  /** Frees everything and stops the device's threads. A second call does nothing. */
  @Override
  default void close() {}
}
