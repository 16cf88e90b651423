package grotto.backend.gpu;

import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Limits;
import grotto.api.backend.Msm;
import grotto.api.backend.Ntt;
import grotto.api.backend.PointVectorOps;
import grotto.api.backend.Vector;
import grotto.api.backend.VectorOps;
import grotto.api.curve.Curve;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Witness;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.msm.GpuMsm;
import grotto.backend.gpu.points.GpuPointVectorOps;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.KernelCache;
import grotto.backend.gpu.vector.GpuNtt;
import grotto.backend.gpu.vector.GpuVector;
import grotto.backend.gpu.vector.GpuVectorOps;
import grotto.backend.gpu.witness.GpuWitness;

/** A device that implements every capability on any {@link Driver}. */
public final class GpuDevice implements Device {
  private final DeviceInfo info;
  private final Gpu gpu;
  private final Msm msm;
  private final Ntt ntt;
  private final PointVectorOps pointVectors;
  private final GpuVectorOps vectors;

  /** Takes ownership of {@code driver}, which is also closed if this constructor fails. */
  public GpuDevice(DeviceInfo info, Driver driver, Limits limits) {
    this.info = info;
    gpu = Gpu.open(driver, limits, KernelCache.ofUser());
    msm = new GpuMsm(gpu);
    ntt = new GpuNtt(gpu);
    vectors = new GpuVectorOps(gpu);
    pointVectors = new GpuPointVectorOps(gpu);
  }

  @Override
  public DeviceInfo info() {
    return info;
  }

  @Override
  public Vector allocate(Curve curve, long size) {
    return new GpuVector(gpu, curve, size);
  }

  @Override
  public DeviceWitness upload(Witness witness) {
    return new GpuWitness(gpu, witness);
  }

  @Override
  public void multiplyByRows(
      DeviceMatrices matrices, MatrixId matrix, DeviceWitness witness, Vector vector) {
    vectors.multiplyByRows(matrices, matrix, witness, vector);
  }

  @Override
  public Msm msm() {
    return msm;
  }

  @Override
  public Ntt ntt() {
    return ntt;
  }

  @Override
  public VectorOps vectors() {
    return vectors;
  }

  @Override
  public PointVectorOps pointVectors() {
    return pointVectors;
  }

  @Override
  public long bytesInUse() {
    return gpu.memory().handleBytes();
  }

  @Override
  public long hostBytesInUse() {
    return Device.super.hostBytesInUse() + gpu.memory().hostBytes();
  }

  @Override
  public void close() {
    gpu.close();
  }
}
