package grotto.prover.backends;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Ability;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Msm;
import grotto.api.backend.Ntt;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.backend.VectorOps;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * A device whose missing proving abilities or curves run on the host. Vectors are allocated on the
 * device that runs vector operations, and copied to the other one for an MSM or a transform.
 */
final class HostFallbackDevice implements Device, Msm, Ntt, VectorOps {
  private static final long TRANSFER_SCALARS = 1 << 20;

  private final Device partial;
  private final Device host;

  HostFallbackDevice(Device partial, Device host) {
    this.partial = partial;
    this.host = host;
  }

  private Device selectDevice(Ability ability, Curve curve) {
    return partial.info().supports(ability, curve) ? partial : host;
  }

  private Device selectVectorDevice(Curve curve) {
    return selectDevice(Ability.VECTORS, curve);
  }

  @Override
  public DeviceInfo info() {
    DeviceInfo info = partial.info();
    return DeviceInfo.complete(info.index(), info.name(), info.gpu(), info.memoryBytes());
  }

  @Override
  public Vector allocate(Curve curve, long size) {
    return selectVectorDevice(curve).allocate(curve, size);
  }

  @Override
  public DeviceWitness upload(Witness witness) {
    return new LazyUploads(witness);
  }

  @Override
  public Msm msm() {
    return this;
  }

  @Override
  public Ntt ntt() {
    return this;
  }

  @Override
  public VectorOps vectors() {
    return this;
  }

  @Override
  public long bytesInUse() {
    return partial.bytesInUse() + host.bytesInUse();
  }

  @Override
  public long hostBytesInUse() {
    return partial.hostBytesInUse() + host.hostBytesInUse();
  }

  @Override
  public void trimMemory() {
    partial.trimMemory();
    host.trimMemory();
  }

  @Override
  public void close() {
    try (host) {
      partial.close();
    }
  }

  @Override
  public Bases load(PointArray points, Reuse reuse) {
    return selectDevice(Ability.MSM, points.group().curve()).msm().load(points, reuse);
  }

  @Override
  public SparseBases load(PointArray points, BitMask wires, Reuse reuse) {
    return selectDevice(Ability.MSM, points.group().curve()).msm().load(points, wires, reuse);
  }

  @Override
  public DeviceMatrices load(Shape shape) {
    return selectVectorDevice(shape.curve()).vectors().load(shape);
  }

  @Override
  public Point sum(Bases bases, Vector scalars) {
    return withDeviceCopy(Ability.MSM, scalars, (device, copy) -> device.msm().sum(bases, copy));
  }

  @Override
  public Point sumBooleanWires(SparseBases bases, DeviceWitness witness) {
    Device device = selectDevice(Ability.MSM, witness.witness().curve());
    return device.msm().sumBooleanWires(bases, ((LazyUploads) witness).uploadTo(device));
  }

  @Override
  public Point multiplyFieldWires(SparseBases bases, DeviceWitness witness) {
    Device device = selectDevice(Ability.MSM, witness.witness().curve());
    return device.msm().multiplyFieldWires(bases, ((LazyUploads) witness).uploadTo(device));
  }

  @Override
  public void multiples(Point base, Vector scalars, PointArray out) {
    withDeviceCopy(
        Ability.MSM,
        scalars,
        (device, copy) -> {
          device.msm().multiples(base, copy, out);
          return out;
        });
  }

  @Override
  public void evaluate(Vector vector, Element root, Element shift) {
    transform(vector, (ntt, copy) -> ntt.evaluate(copy, root, shift));
  }

  @Override
  public void evaluate(
      DeviceMatrices matrices, MatrixId matrix, DeviceWitness witness, Vector out) {
    Device device = selectVectorDevice(out.curve());
    device.vectors().evaluate(matrices, matrix, ((LazyUploads) witness).uploadTo(device), out);
  }

  @Override
  public void interpolate(Vector vector, Element root, Element shift) {
    transform(vector, (ntt, copy) -> ntt.interpolate(copy, root, shift));
  }

  @Override
  public void extend(Vector vector, Element root, Element shift) {
    transform(vector, (ntt, copy) -> ntt.extend(copy, root, shift));
  }

  @Override
  public void differentiate(Vector vector, Element root) {
    transform(vector, (ntt, copy) -> ntt.differentiate(copy, root));
  }

  @Override
  public void multiply(Vector out, Vector a, Vector b) {
    selectVectorDevice(out.curve()).vectors().multiply(out, a, b);
  }

  @Override
  public void combine(Vector out, Element x, Vector a, Element y, Vector b) {
    selectVectorDevice(out.curve()).vectors().combine(out, x, a, y, b);
  }

  @Override
  public void powers(Vector out, Element first, Element ratio) {
    selectVectorDevice(out.curve()).vectors().powers(out, first, ratio);
  }

  private void transform(Vector vector, BiConsumer<Ntt, Vector> operation) {
    withDeviceCopy(
        Ability.NTT,
        vector,
        (device, copy) -> {
          operation.accept(device.ntt(), copy);
          if (!copy.equals(vector)) {
            copyVector(copy, vector);
          }
          return vector;
        });
  }

  /**
   * Runs operation on the device that has an ability, with the vector or that device's copy of it.
   */
  private <T> T withDeviceCopy(
      Ability ability, Vector vector, BiFunction<Device, Vector, T> operation) {
    Device device = selectDevice(ability, vector.curve());
    if (device.equals(selectVectorDevice(vector.curve()))) {
      return operation.apply(device, vector);
    }
    try (Vector copy = device.allocate(vector.curve(), vector.size())) {
      copyVector(vector, copy);
      return operation.apply(device, copy);
    }
  }

  private static void copyVector(Vector from, Vector to) {
    try (Arena arena = Arena.ofShared()) {
      long chunk = Math.min(TRANSFER_SCALARS, from.size());
      MemorySegment buffer = arena.allocate(chunk * SCALAR_BYTES, Long.BYTES);
      for (long start = 0; start < from.size(); start += chunk) {
        MemorySegment part = buffer.asSlice(0, Math.min(chunk, from.size() - start) * SCALAR_BYTES);
        from.read(start, part);
        to.write(start, part);
      }
    }
  }

  /** A witness that is uploaded to each device on first use. */
  private static final class LazyUploads implements DeviceWitness {
    private final Witness witness;
    private final IdentityHashMap<Device, DeviceWitness> byDevice = new IdentityHashMap<>();
    private boolean closed;

    LazyUploads(Witness witness) {
      this.witness = witness;
    }

    synchronized DeviceWitness uploadTo(Device device) {
      if (closed) {
        throw new IllegalStateException("the device witness is closed");
      }
      return byDevice.computeIfAbsent(device, _ -> device.upload(witness));
    }

    @Override
    public Witness witness() {
      return witness;
    }

    @Override
    public synchronized void close() {
      closed = true;
      byDevice.values().forEach(DeviceWitness::close);
    }
  }
}
