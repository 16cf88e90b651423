package grotto.backend.gpu.msm;

import grotto.api.curve.Group;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;
import java.util.List;

/** Shortens a sorted list by batched affine additions; see {@code chains.c}. */
final class Chains {
  /** INTERLEAVE in chains.c. */
  private static final int INTERLEAVE = 32;

  static final int MAX_CHAIN_LENGTH = 64;

  private final Kernels kernels;
  private final long buckets;
  private final int chainLength;
  private final long chains;
  private final Slot links;
  private final Slot outputIndices;
  private final Slot states;
  private final Slot sums;
  private final Slot sumOffsets;

  /** Reserves scratch, apart from the two {@code reusableBuffers} of a sort. */
  Chains(
      Gpu gpu,
      Group group,
      Scratch scratch,
      long entries,
      long buckets,
      int chainLength,
      List<Slot> reusableBuffers) {
    this.kernels = gpu.kernels(KernelFile.CHAINS, group.field());
    this.buckets = buckets;
    this.chainLength = chainLength;
    chains = padEntryCount(entries, chainLength) / chainLength;
    links = reusableBuffers.get(0);
    outputIndices = reusableBuffers.get(1);
    states = scratch.reserveBytes(chains * group.pointBytes() * 3 / 2);
    sums = scratch.reserveBytes(outputEntries() * group.pointBytes());
    sumOffsets = scratch.reserveWords(buckets + 1);
  }

  /**
   * Returns {@code entries} rounded up to whole interleaved chains; {@code chainLength} 0 means no
   * chains.
   */
  static long padEntryCount(long entries, int chainLength) {
    return chainLength == 0
        ? entries
        : Math.ceilDiv(entries, chainLength * INTERLEAVE) * chainLength * INTERLEAVE;
  }

  /** Returns an upper bound on the length of the shortened list. */
  long outputEntries() {
    return chains + buckets;
  }

  SortedList run(CommandScope scope, SortedList list) {
    Buffer offsets = list.offsets();
    long threads = kernels.residentThreads();
    scope.launch(
        kernels,
        "lay_out_chains",
        chains,
        list.references(),
        offsets,
        buckets,
        chainLength,
        chains,
        links,
        outputIndices);
    scope.launch(
        kernels, "offset_chain_sums", buckets + 1, offsets, buckets, chainLength, sumOffsets, sums);
    scope.launch(
        kernels,
        "add_chains",
        threads,
        list.points(),
        links,
        outputIndices,
        offsets,
        buckets,
        chainLength,
        chains,
        threads,
        states,
        sums);
    return new SortedList(scope.buffer(sums), null, scope.buffer(sumOffsets));
  }
}
