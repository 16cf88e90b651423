package grotto.backend.gpu.msm;

import grotto.api.Checkpoint;
import grotto.api.curve.PointArray;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.PointCodec;
import grotto.backend.gpu.source.KernelFile;

/** Uploads points to a device, which decodes and validates them. */
record PointLoader(Gpu gpu, PointArray points) {
  /** The point bytes whose doublings take one compute unit of a large GPU a tenth of a second. */
  private static final long SHIFTED_BYTES_PER_UNIT = 1L << 19;

  /** Fills the start of a buffer with {@code count} points, from point {@code first} on. */
  void load(long first, long count, Buffer to) {
    new PointCodec(gpu).upload(points, first, count, to, 0);
  }

  /** Fills a buffer with copies of all the points, each 2^shift times the one before. */
  void tabulate(int copies, int shift, Buffer to) {
    long count = points.size();
    load(0, count, to);
    Kernels kernels = gpu.kernels(KernelFile.MULTIPLES, points.group().field());
    long pointsPerScope = SHIFTED_BYTES_PER_UNIT / points.group().pointBytes();
    pointsPerScope =
        pointsPerScope
            / kernels.groupSize()
            * kernels.groupSize()
            * gpu.properties().computeUnitCount();
    for (long offset = 0; offset < count; offset += pointsPerScope) {
      Checkpoint.pass();
      try (CommandScope scope = gpu.openScope()) {
        long size = Math.min(pointsPerScope, count - offset);
        scope.launch(kernels, "shift_copies", size, to, offset, count, copies, shift);
      }
    }
  }
}
