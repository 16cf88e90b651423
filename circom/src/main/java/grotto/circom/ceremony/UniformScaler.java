package grotto.circom.ceremony;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Device;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.prover.pairing.Subgroups;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ThreadLocalRandom;

/** Multiplies point arrays by one scalar on a device. Closing it erases the scalar's copies. */
final class UniformScaler implements AutoCloseable {
  private final Device device;
  private final Element factor;
  private final Arena arena = Arena.ofShared();
  private final MemorySegment scalars;

  /** {@code capacity} is the most points that one call may have. */
  UniformScaler(Device device, Element factor, long capacity) {
    this.device = device;
    this.factor = factor;
    scalars = arena.allocate(Math.max(1, capacity) * SCALAR_BYTES, Long.BYTES);
    factor.field().prime().write(scalars, 0, factor);
    for (long filled = SCALAR_BYTES; filled < scalars.byteSize(); filled *= 2) {
      MemorySegment.copy(
          scalars, 0, scalars, filled, Math.min(filled, scalars.byteSize() - filled));
    }
  }

  /** Sets out[i] = factor·points[i], and recomputes one random product on the host. */
  void scale(PointArray out, PointArray points) {
    long sample = ThreadLocalRandom.current().nextLong(points.size());
    Point operand = points.get(sample);
    device.pointVectors().scale(out, points, scalars.asSlice(0, points.size() * SCALAR_BYTES));
    if (!out.get(sample).equals(operand.multiply(factor))) {
      throw Subgroups.isInSubgroup(operand)
          ? new BackendException(device.info().name() + " computed a wrong point")
          : new BadInputException("the input has a point outside the subgroup; it is corrupt");
    }
  }

  @Override
  public void close() {
    scalars.fill((byte) 0);
    arena.close();
  }
}
