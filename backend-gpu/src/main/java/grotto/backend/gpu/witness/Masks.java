package grotto.backend.gpu.witness;

import grotto.api.r1cs.BitMask;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Scan;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.source.KernelFile;

/** Bit masks on a device, as {@code masks.h} reads them. */
public final class Masks {
  private Masks() {}

  /** Returns the size in bytes of a mask, which is also the size of its rank table. */
  public static long bytes(BitMask mask) {
    return mask.words().byteSize();
  }

  /** Uploads a mask and computes its ranks. */
  public static void upload(Gpu gpu, BitMask mask, Buffer words, Buffer ranks) {
    long count = bytes(mask) / Integer.BYTES;
    Scratch scratch = new Scratch();
    Scan scan = new Scan(gpu, scratch, count);
    try (CommandScope scope = gpu.openScope(scratch)) {
      scope.write(words, 0, mask.words());
      scope.launch(
          gpu.kernels(KernelFile.MASKS),
          "count_selected",
          count,
          words,
          words,
          0,
          mask.size(),
          count,
          ranks);
      scan.enqueue(scope, ranks);
    }
  }
}
