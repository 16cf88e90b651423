package grotto.backend.cpu;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Limits;
import grotto.api.backend.Msm;
import grotto.api.backend.Ntt;
import grotto.api.backend.PointVectorOps;
import grotto.api.backend.Vector;
import grotto.api.backend.VectorOps;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Witness;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.host.HostAllocator;
import grotto.backend.cpu.host.HostScalars;
import grotto.backend.cpu.host.Workers;
import grotto.backend.cpu.msm.CpuMsm;
import grotto.backend.cpu.vector.CpuNtt;
import grotto.backend.cpu.vector.CpuVectorOps;

/** The host as an open device. */
final class CpuDevice implements Device {
  private final DeviceInfo info;
  private final Workers workers;
  private final HostAllocator memory;
  private final JitWarmup jitWarmup;
  private final CpuMsm msm;
  private final PointVectorOps pointVectors;
  private final Ntt ntt;
  private final VectorOps vectors;

  CpuDevice(DeviceInfo info, Limits limits, KernelMode mode) {
    this.info = info;
    workers = new Workers(limits.threads());
    memory = new HostAllocator(workers, limits.hostBytes());
    jitWarmup = new JitWarmup(info, mode, limits.threads());
    msm = new CpuMsm(workers, memory, mode, jitWarmup::warmUpFor);
    pointVectors = msm.newPointVectorOps();
    CpuVectorOps ops = new CpuVectorOps(workers, mode);
    vectors = ops;
    ntt = new CpuNtt(workers, ops, mode);
  }

  @Override
  public DeviceInfo info() {
    return info;
  }

  @Override
  public Vector allocate(Curve curve, long size) {
    if (size < 0) {
      throw new IllegalArgumentException("size must not be negative: " + size);
    }
    return new HostScalars(
        curve, size, memory.allocatePooled(Math.multiplyExact(size, SCALAR_BYTES)));
  }

  @Override
  public DeviceWitness upload(Witness witness) {
    workers.ensureOpen();
    jitWarmup.warmUpFor(witness);
    return Device.super.upload(witness);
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
    return memory.inUse();
  }

  @Override
  public long hostBytesInUse() {
    return memory.heldBytes();
  }

  @Override
  public void trimMemory() {
    memory.trimPool();
  }

  @Override
  public void close() {
    workers.close();
    memory.close();
  }
}
