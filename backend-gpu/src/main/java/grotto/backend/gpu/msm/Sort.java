package grotto.backend.gpu.msm;

import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.Scan;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;
import java.util.ArrayList;
import java.util.List;

/** Sorts entries that are ordered by set into bucket order; see {@code sort.c}. */
final class Sort {
  /** SORT_ITEMS in sort.c. */
  private static final int ITEMS_PER_THREAD = 8;

  private record Pass(int shift, int bits, long bins, Slot cursors, Scan scan) {}

  private final Kernels kernels;
  private final long entries;
  private final List<Slot> keys;
  private final List<Slot> references;
  private final List<Pass> passes = new ArrayList<>();

  Sort(Gpu gpu, Scratch scratch, long entries, long padded, int sets, int bucketBits) {
    this.kernels = gpu.kernels(KernelFile.SORT);
    this.entries = entries;
    keys = List.of(scratch.reserveWords(padded), scratch.reserveWords(padded));
    references = List.of(scratch.reserveWords(padded), scratch.reserveWords(padded));
    // With more bins, runs are too short to fill cache lines.
    int maxBits = Integer.numberOfTrailingZeros(kernels.groupSize());
    int shift = bucketBits;
    for (int remainingPasses = Math.max(1, Math.ceilDiv(bucketBits, maxBits));
        remainingPasses > 0;
        remainingPasses--) {
      int bits = Math.ceilDiv(shift, remainingPasses);
      shift -= bits;
      long bins = (long) sets << (bucketBits - shift);
      passes.add(
          new Pass(
              shift, bits, bins, scratch.reserveWords(bins + 1), new Scan(gpu, scratch, bins + 1)));
    }
  }

  /** Returns the input buffer for keys. */
  Slot keys() {
    return keys.getFirst();
  }

  /** Returns the input buffer for references. */
  Slot references() {
    return references.getFirst();
  }

  Slot sortedReferences() {
    return references.get(passes.size() % 2);
  }

  Slot offsets() {
    return passes.getLast().cursors();
  }

  /** Returns two buffers of {@link Chains#padEntryCount} words that are unused after the sort. */
  List<Slot> reusableBuffers() {
    return keys;
  }

  void enqueue(CommandScope scope) {
    long threads = Math.ceilDiv(entries, ITEMS_PER_THREAD);
    Slot previous = null;
    long last = entries;
    int bufferIndex = 0;
    for (Pass pass : passes) {
      int shift = pass.shift();
      Slot cursors = pass.cursors();
      scope.clear(cursors);
      scope.launch(
          kernels,
          "count_bins",
          threads,
          keys.get(bufferIndex),
          previous,
          last,
          shift,
          pass.bits(),
          cursors);
      pass.scan().enqueue(scope, scope.buffer(cursors));
      scope.launch(
          kernels,
          "scatter_bins",
          threads,
          keys.get(bufferIndex),
          references.get(bufferIndex),
          previous,
          last,
          shift,
          pass.bits(),
          cursors,
          keys.get(1 - bufferIndex),
          references.get(1 - bufferIndex));
      previous = cursors;
      last = pass.bins();
      bufferIndex = 1 - bufferIndex;
    }
  }
}
