package grotto.api.backend;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.curve.Curve;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The vector of a device that has none of its own: canonical scalars in host memory. */
final class HostVector implements Vector {
  private final Curve curve;
  private final Arena arena = Arena.ofShared();
  private final MemorySegment bytes;

  HostVector(Curve curve, long size) {
    this.curve = curve;
    this.bytes = arena.allocate(size * SCALAR_BYTES, Long.BYTES);
  }

  @Override
  public Curve curve() {
    return curve;
  }

  @Override
  public long size() {
    return bytes.byteSize() / SCALAR_BYTES;
  }

  @Override
  public void read(long from, MemorySegment canonical) {
    MemorySegment.copy(bytes, from * SCALAR_BYTES, canonical, 0, canonical.byteSize());
  }

  @Override
  public void write(long from, MemorySegment canonical) {
    MemorySegment.copy(canonical, 0, bytes, from * SCALAR_BYTES, canonical.byteSize());
  }

  @Override
  public synchronized void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }
}
