package grotto.backend.gpu.vector;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.GpuHandle;
import grotto.backend.gpu.runtime.ScalarArray;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Scalars on a device, in canonical form: transfers and MSMs then need no conversion. */
public final class GpuVector extends GpuHandle implements Vector {
  private final Curve curve;
  private final long size;

  private final SpillBuffer spillBuffer;

  /** Allocates a vector of {@code size} zeros. */
  public GpuVector(Gpu gpu, Curve curve, long size) {
    this(gpu, curve, size, new SpillBuffer(gpu, bytes(size)));
  }

  private GpuVector(Gpu gpu, Curve curve, long size, SpillBuffer spillBuffer) {
    super(
        gpu,
        new EvictableBuffers(
            gpu,
            Usage.SPILLABLE,
            ScalarArray.splitIntoParts(gpu, bytes(size)),
            buffers -> spillBuffer.restore(new ScalarArray(gpu, buffers)),
            buffers -> spillBuffer.trySave(new ScalarArray(gpu, buffers))));
    this.curve = curve;
    this.size = size;
    this.spillBuffer = spillBuffer;
    initialize(() -> data().pin().close());
  }

  /** Casts {@code vector}, after checking that it is open and belongs to {@code gpu}. */
  public static GpuVector of(Gpu gpu, Vector vector) {
    return requireOwned(gpu, vector, GpuVector.class);
  }

  @Override
  public Curve curve() {
    return curve;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(long from, MemorySegment canonical) {
    try (EvictableBuffers.Pin pin = data().pin();
        CommandScope scope = gpu().openScope()) {
      pin.scalars(0).read(scope, offset(from, canonical), canonical);
    }
  }

  @Override
  public void write(long from, MemorySegment canonical) {
    try (EvictableBuffers.Pin pin = data().pin();
        CommandScope scope = gpu().openScope()) {
      pin.scalars(0).write(scope, offset(from, canonical), canonical);
    }
  }

  @Override
  public void close() {
    super.close();
    spillBuffer.close();
  }

  private long offset(long from, MemorySegment canonical) {
    return Objects.checkFromIndexSize(bytes(from), canonical.byteSize(), bytes(size));
  }

  private static long bytes(long size) {
    checkArgument(size >= 0, "size must not be negative: %s", size);
    return Math.multiplyExact(size, SCALAR_BYTES);
  }
}
