package grotto.backend.cpu.host;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import java.lang.foreign.MemorySegment;

/**
 * A vector, held in canonical form. Multiplication by a factor in Montgomery form preserves that
 * form, and an MSM reads its digits from it.
 */
public record HostScalars(Curve curve, long size, HostAllocator.Buffer buffer) implements Vector {
  /** Returns the memory of one of this backend's vectors, which must be over the given curve. */
  public static MemorySegment bytes(Vector vector, Curve curve) {
    if (!(vector instanceof HostScalars scalars) || vector.curve() != curve) {
      throw new IllegalArgumentException(
          "expected a %s vector of the cpu backend, got a %s %s"
              .formatted(curve, vector.curve(), vector.getClass().getName()));
    }
    return scalars.buffer.bytes();
  }

  @Override
  public void read(long from, MemorySegment canonical) {
    MemorySegment.copy(buffer.bytes(), from * SCALAR_BYTES, canonical, 0, canonical.byteSize());
  }

  @Override
  public void write(long from, MemorySegment canonical) {
    MemorySegment.copy(canonical, 0, buffer.bytes(), from * SCALAR_BYTES, canonical.byteSize());
  }

  @Override
  public void close() {
    buffer.close();
  }
}
