package grotto.backend.gpu.msm;

import grotto.api.Checkpoint;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.PointCodec;
import grotto.backend.gpu.runtime.ScalarArray;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Fixed-base multiplication, from a table of the base's multiples for every window. */
final class FixedBase {
  private static final int MAX_WINDOW_BITS = 16;
  private static final long BYTES_PER_UNIT_AND_SCOPE = 1L << 22;

  private final Gpu gpu;
  private final PointArray out;
  private final Group group;
  private final Kernels kernels;
  private final int width;
  private final int windows;

  FixedBase(Gpu gpu, PointArray out) {
    this.gpu = gpu;
    this.out = out;
    group = out.group();
    kernels = gpu.kernels(KernelFile.MULTIPLES, group.field());
    // An entry costs about as much as 20 additions, and a wider window saves one in `width`.
    int windowBits =
        Math.clamp(Long.SIZE - Long.numberOfLeadingZeros(out.size()) - 7, 2, MAX_WINDOW_BITS);
    while (windowBits > 2 && tableBytes(windowBits) > maxBufferBytes()) {
      windowBits--;
    }
    width = windowBits;
    windows = countWindows(width);
  }

  /** Sets out[i] = scalars[i]·base. */
  void multiply(Point base, ScalarArray scalars) {
    gpu.kernels(KernelFile.CODEC, group.field()).compileAsync();
    kernels.compileAsync();
    int stride = group.pointBytes();
    List<Long> sizes = List.of((long) windows * stride, tableBytes(width));
    try (EvictableBuffers data =
            new EvictableBuffers(gpu, Usage.WORKING, sizes, to -> tabulate(base, to));
        EvictableBuffers.Pin table = data.pin()) {
      for (long offset = 0, count; offset < out.size(); offset += count) {
        Checkpoint.pass();
        long bytes =
            Math.min(
                maxBufferBytes(), BYTES_PER_UNIT_AND_SCOPE * gpu.properties().computeUnitCount());
        count = Math.clamp(bytes / stride, 1, out.size() - offset);
        Scratch scratch = new Scratch();
        Slot points = scratch.reserveBytes(count * stride);
        try (CommandScope scope = gpu.openScope(scratch)) {
          scope.launch(
              kernels,
              "multiply_fixed",
              count,
              table.get(1),
              windows,
              width,
              scalars,
              offset,
              count,
              points);
          new PointCodec(gpu).download(scope, scope.buffer(points), 0, out.slice(offset, count));
        }
      }
    }
  }

  private void tabulate(Point base, List<Buffer> buffers) {
    MemorySegment bytes = MemorySegment.ofArray(new byte[windows * group.pointBytes()]);
    PointArray windowBases = new PointArray(group, Layout.MONTGOMERY, bytes);
    Point windowBase = base;
    for (int bit = 0; bit < windows * width; bit++, windowBase = windowBase.twice()) {
      if (bit % width == 0) {
        windowBases.set(bit / width, windowBase);
      }
    }
    new PointLoader(gpu, windowBases).load(0, windows, buffers.get(0));
    try (CommandScope scope = gpu.openScope()) {
      long entries = (long) windows << (width - 1);
      scope.launch(
          kernels, "tabulate_windows", entries, buffers.get(0), windows, width, buffers.get(1));
    }
  }

  private long maxBufferBytes() {
    return Math.min(gpu.memory().scratchBudget() / 2, gpu.properties().maxAllocationBytes());
  }

  /** Signed digits need one bit more than the scalars have. */
  private int countWindows(int bits) {
    return group.curve().fr().modulus().bitLength() / bits + 1;
  }

  private long tableBytes(int bits) {
    return ((long) countWindows(bits) << (bits - 1)) * group.pointBytes();
  }
}
