package grotto.backend.gpu.msm;

import grotto.api.Checkpoint;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.source.KernelFile;
import java.util.Arrays;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bucket method on one chunk of bases: it lists the digits, sorts them, accumulates them into
 * buckets and reduces those, for as many windows per pass as fit in memory. If one window does not
 * fit it throws {@link InsufficientMemoryException}, and the caller splits the MSM.
 */
final class Pippenger {
  private static final Logger LOG = LoggerFactory.getLogger(Pippenger.class);

  /** Bounds the duration of a scope: a sixth of a second in G1 on a large GPU. */
  private static final long ENTRY_BYTES_PER_UNIT = 3L << 27;

  /** Keeps padded entry indices within a signed 32-bit word. */
  private static final long MAX_ENTRIES = 1L << 30;

  private final Gpu gpu;
  private final Group group;
  private final MsmCostModel costs;

  Pippenger(Gpu gpu, Group group) {
    this.gpu = gpu;
    this.group = group;
    this.costs = new MsmCostModel(gpu, group);
  }

  MsmCostModel costs() {
    return costs;
  }

  /** Returns the MSM of {@code terms}. */
  Point computeMsm(Chunk chunk, Terms terms) {
    if (terms.count() == 0) {
      return group.infinity();
    }
    Windows windows = costs.chooseWindows(terms.count(), chunk.copies());
    LOG.trace("{} terms in {}: {}", terms.count(), group, windows);
    Point[] byBit = new Point[windows.shift()];
    Arrays.fill(byBit, group.infinity());
    for (int first = 0; first < windows.sets(); ) {
      Checkpoint.pass();
      Pass pass = planLargestPass(terms.count(), windows, first);
      pass.addTo(byBit, chunk, terms);
      first += pass.sets;
    }
    Point sum = group.infinity();
    for (int bit = byBit.length - 1; bit >= 0; bit--) {
      sum = sum.twice().add(byBit[bit]);
    }
    return sum;
  }

  BucketPass planPass(
      Scratch scratch, long entries, long maxKeptEntries, int sets, int bucketBits) {
    return new BucketPass(gpu, group, costs, scratch, entries, maxKeptEntries, sets, bucketBits);
  }

  private Pass planLargestPass(long terms, Windows windows, int first) {
    int remainingSets = windows.sets() - first;
    long entriesPerSet = terms * windows.copies();
    if (entriesPerSet > MAX_ENTRIES) {
      throw new InsufficientMemoryException("capacity for MSM entries", entriesPerSet, MAX_ENTRIES);
    }
    long maxEntriesPerScope =
        ENTRY_BYTES_PER_UNIT * gpu.properties().computeUnitCount() / group.pointBytes();
    int maxSets =
        Math.clamp(Math.min(maxEntriesPerScope, MAX_ENTRIES) / entriesPerSet, 1, remainingSets);
    for (; ; maxSets--) {
      Pass pass =
          new Pass(
              terms,
              windows,
              first,
              Math.ceilDiv(remainingSets, Math.ceilDiv(remainingSets, maxSets)));
      if (maxSets == 1 || fits(pass.scratch)) {
        requireCapacity(pass.scratch);
        return pass;
      }
    }
  }

  private boolean fits(Scratch scratch) {
    return scratch.totalBytes() <= gpu.memory().scratchBudget()
        && scratch.maxBufferBytes() <= gpu.properties().maxAllocationBytes();
  }

  void requireCapacity(Scratch scratch) {
    if (!fits(scratch)) {
      throw new InsufficientMemoryException(
          "device memory", scratch.totalBytes(), gpu.memory().scratchBudget());
    }
  }

  /** One scope, over consecutive bucket sets. */
  private final class Pass {
    private final Scratch scratch = new Scratch();
    private final Windows windows;
    private final int first;
    private final int sets;
    private final int bucketBits;
    private final BucketPass buckets;

    Pass(long terms, Windows windows, int first, int sets) {
      this.windows = windows;
      this.first = first;
      this.sets = sets;
      bucketBits = windows.bucketBits(first);
      long entries = terms * windows.copies() * sets;
      buckets = planPass(scratch, entries, entries, sets, bucketBits);
    }

    /** Bucket b has weight b + 1: the 1 goes with the set's total, and b with its bits. */
    void addTo(Point[] byBit, Chunk chunk, Terms terms) {
      List<Point> folded = run(chunk, terms);
      for (int set = 0; set < sets; set++) {
        int start = windows.start(first + set);
        for (int part = 0; part <= windows.bucketBits(first + set); part++) {
          int bit = start + Math.max(0, part - 1);
          byBit[bit] = byBit[bit].add(folded.get(set * (bucketBits + 1) + part));
        }
      }
    }

    private List<Point> run(Chunk chunk, Terms terms) {
      try (CommandScope scope = gpu.openScope(scratch)) {
        scope.launch(
            gpu.kernels(KernelFile.DIGITS, group.curve().fr()),
            "list_digits",
            terms.count(),
            terms.scalars(),
            terms.scalarList(),
            terms.baseList(),
            terms.firstScalar(),
            terms.firstBase(),
            terms.count(),
            windows.copies(),
            chunk.size(),
            windows.shift(),
            windows.narrowBits(),
            windows.wideWindowCount(),
            first,
            sets,
            bucketBits,
            buckets.keys(),
            buckets.references());
        return buckets.run(scope, chunk);
      }
    }
  }
}
