package grotto.backend.gpu.msm;

import com.google.common.collect.Lists;
import grotto.api.Checkpoint;
import grotto.api.curve.Point;
import grotto.api.r1cs.BitMask;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;
import java.util.ArrayList;
import java.util.List;

/**
 * Sums the boolean wires of several witnesses in one pass. The bits that the witnesses give a wire
 * are its bucket index, so each base is added once, and witness i's sum is that of the buckets
 * whose index has bit i.
 */
final class BooleanWireSums {
  private static final int MAX_BUCKET_BITS = 20;

  /** With 2^6 entries per bucket, the reduction costs a tenth of the accumulation. */
  private static final int MIN_ENTRIES_PER_BUCKET_LOG = 6;

  private final Gpu gpu;
  private final GpuSparseBases bases;
  private final Pippenger pippenger;

  BooleanWireSums(Gpu gpu, GpuSparseBases bases, Pippenger pippenger) {
    this.gpu = gpu;
    this.bases = bases;
    this.pippenger = pippenger;
  }

  /** Returns, for each mask of wires, the sum of its bases in [{@code from}, {@code to}). */
  List<Point> compute(List<BitMask> batch, Chunk chunk, long from, long to) {
    int entriesLog = Long.numberOfTrailingZeros(Long.highestOneBit(to - from));
    int maxBits = Math.clamp(entriesLog - MIN_ENTRIES_PER_BUCKET_LOG, 1, MAX_BUCKET_BITS);
    int bits = Math.ceilDiv(batch.size(), Math.ceilDiv(batch.size(), maxBits));
    List<Point> sums = new ArrayList<>();
    for (List<BitMask> masks : Lists.partition(batch, bits)) {
      Checkpoint.pass();
      sums.addAll(computePass(masks, chunk, from, to));
    }
    return sums;
  }

  private List<Point> computePass(List<BitMask> masks, Chunk chunk, long from, long to) {
    long firstWire = bases.wires().select(from);
    long endWire = bases.wires().select(to - 1) + 1;
    long offset = firstWire / Long.SIZE * Long.BYTES;
    long maskBytes = Math.ceilDiv(endWire, Long.SIZE) * Long.BYTES - offset;
    long entries = to - from;
    long maxKeptEntries =
        masks.size() > 1
            ? entries
            : Math.clamp(
                masks.getFirst().rank(endWire) - masks.getFirst().rank(firstWire), 1, entries);

    Scratch scratch = new Scratch();
    Slot words = scratch.reserveBytes(maskBytes * masks.size());
    BucketPass pass = pippenger.planPass(scratch, entries, maxKeptEntries, 1, masks.size());
    pippenger.requireCapacity(scratch);
    try (EvictableBuffers.Pin density = bases.data().pin();
        CommandScope scope = gpu.openScope(scratch)) {
      for (int i = 0; i < masks.size(); i++) {
        scope.write(
            scope.buffer(words), i * maskBytes, masks.get(i).words().asSlice(offset, maskBytes));
      }
      scope.launch(
          gpu.kernels(KernelFile.MASKS),
          "list_patterns",
          endWire - firstWire,
          words,
          masks.size(),
          maskBytes / Integer.BYTES,
          offset / Integer.BYTES,
          firstWire,
          endWire,
          density.get(0),
          density.get(1),
          from,
          chunk.first(),
          pass.keys(),
          pass.references());
      return pass.run(scope, chunk).subList(1, masks.size() + 1);
    }
  }
}
