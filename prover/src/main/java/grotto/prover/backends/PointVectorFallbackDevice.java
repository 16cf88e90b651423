package grotto.prover.backends;

import grotto.api.backend.Ability;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Msm;
import grotto.api.backend.Ntt;
import grotto.api.backend.PointVectorOps;
import grotto.api.backend.Vector;
import grotto.api.backend.VectorOps;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs on the host the point-vector operations that a device does not support. The host device is
 * opened on first use, and proving calls go to the delegate's own abilities without indirection.
 */
final class PointVectorFallbackDevice implements Device, PointVectorOps {
  private final Device delegate;
  private final Device primary;
  private final Supplier<Device> hostFactory;
  private volatile @Nullable Device host;
  private boolean closed;

  /**
   * Takes ownership of {@code delegate}.
   *
   * @param delegate supports every proving ability; it is {@code primary} or owns it
   * @param primary the backend's own device
   */
  PointVectorFallbackDevice(Device delegate, Device primary, Supplier<Device> hostFactory) {
    this.delegate = delegate;
    this.primary = primary;
    this.hostFactory = hostFactory;
  }

  private PointVectorOps selectOperations(PointArray points) {
    boolean isSupported = primary.info().supports(Ability.POINT_VECTORS, points.group().curve());
    return (isSupported ? primary : getOrOpenHost()).pointVectors();
  }

  private synchronized Device getOrOpenHost() {
    if (closed) {
      throw new IllegalStateException("the device " + primary.info().name() + " is closed");
    }
    if (host == null) {
      host = hostFactory.get();
    }
    return host;
  }

  @Override
  public DeviceInfo info() {
    return delegate.info().withAbility(Ability.POINT_VECTORS);
  }

  @Override
  public Vector allocate(Curve curve, long size) {
    return delegate.allocate(curve, size);
  }

  @Override
  public DeviceWitness upload(Witness witness) {
    return delegate.upload(witness);
  }

  @Override
  public void multiplyByRows(
      DeviceMatrices matrices, MatrixId matrix, DeviceWitness witness, Vector vector) {
    delegate.multiplyByRows(matrices, matrix, witness, vector);
  }

  @Override
  public Msm msm() {
    return delegate.msm();
  }

  @Override
  public Ntt ntt() {
    return delegate.ntt();
  }

  @Override
  public VectorOps vectors() {
    return delegate.vectors();
  }

  @Override
  public PointVectorOps pointVectors() {
    return this;
  }

  @Override
  public long bytesInUse() {
    return delegate.bytesInUse();
  }

  @Override
  public long hostBytesInUse() {
    Device opened = host;
    return delegate.hostBytesInUse() + (opened == null ? 0 : opened.hostBytesInUse());
  }

  @Override
  public void trimMemory() {
    delegate.trimMemory();
    Device opened = host;
    if (opened != null) {
      opened.trimMemory();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    try (Device _ = host) {
      delegate.close();
    }
  }

  @Override
  public void scale(PointArray out, PointArray points, MemorySegment scalars) {
    selectOperations(out).scale(out, points, scalars);
  }

  @Override
  public void add(PointArray out, PointArray a, PointArray b) {
    selectOperations(out).add(out, a, b);
  }

  @Override
  public void transform(PointArray out, PointArray points, Element root) {
    selectOperations(out).transform(out, points, root);
  }

  @Override
  public void addTransposedProduct(
      PointArray out, Shape shape, MatrixId matrix, PointArray rowPoints) {
    selectOperations(out).addTransposedProduct(out, shape, matrix, rowPoints);
  }
}
