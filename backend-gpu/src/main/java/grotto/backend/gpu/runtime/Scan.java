package grotto.backend.gpu.runtime;

import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;
import org.jspecify.annotations.Nullable;

/** Computes an in-place exclusive prefix sum of {@code count} 32-bit words. */
public final class Scan {
  /** SCAN_ITEMS in scan.c. */
  private static final int ITEMS_PER_THREAD = 8;

  private final Kernels kernels;
  private final long count;
  private final long tileCount;
  private final Slot totals;
  private final @Nullable Scan totalsScan;

  /** Reserves the buffers of the scan in {@code scratch}. */
  public Scan(Gpu gpu, Scratch scratch, long count) {
    this.kernels = gpu.kernels(KernelFile.SCAN);
    this.count = count;
    tileCount = Math.ceilDiv(count, ITEMS_PER_THREAD * kernels.groupSize());
    totals = scratch.reserveWords(tileCount);
    totalsScan = tileCount > 1 ? new Scan(gpu, scratch, tileCount) : null;
  }

  /** Enqueues the scan of {@code values}. */
  public void enqueue(CommandScope scope, Buffer values) {
    scope.launch(kernels, "scan_tiles", tileCount * kernels.groupSize(), values, count, totals);
    if (totalsScan != null) {
      totalsScan.enqueue(scope, scope.buffer(totals));
      scope.launch(kernels, "add_tile_starts", count, values, count, totals);
    }
  }
}
