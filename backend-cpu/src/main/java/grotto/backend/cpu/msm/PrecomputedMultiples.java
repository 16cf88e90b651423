package grotto.backend.cpu.msm;

import static grotto.backend.cpu.field.BatchField.CAPACITY;

import grotto.api.backend.InsufficientMemoryException;
import grotto.backend.cpu.host.HostAllocator;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * For digits of c bits, a table with 2^(j·c) times base i at index j·size + i. The digits of one
 * window then share its buckets, so an MSM reduces fewer buckets and can use wider digits.
 */
record PrecomputedMultiples(Windows windows, HostAllocator.Buffer buffer) {
  /** In a larger table, cache misses cost more than the shared buckets save. */
  private static final int MAX_POINTS = 1 << 20;

  /** Computes the table, unless it would gain too little or use too much memory. */
  static Optional<PrecomputedMultiples> compute(
      BaseTable bases,
      int terms,
      Workers workers,
      ObjectPool<MsmScratch> scratchPool,
      HostAllocator memory) {
    long pointsBytes = bases.size() * bases.group().pointBytes();
    long maxCopies = Math.min(MAX_POINTS / bases.size(), memory.getOptionalBytes() / pointsBytes);
    Windows windows =
        MsmPlan.chooseWindows(bases.scalarBits(), terms, workers.threads(), (int) maxCopies);
    if (windows.digitsPerWindow() == 1) {
      return Optional.empty();
    }
    PrecomputedMultiples multiples;
    try {
      multiples =
          new PrecomputedMultiples(
              windows, memory.allocate(windows.digitsPerWindow() * pointsBytes));
    } catch (InsufficientMemoryException _) {
      return Optional.empty();
    }
    try {
      workers.forRanges(
          bases.size(),
          CAPACITY,
          (from, to) ->
              scratchPool.withInstance(
                  scratch -> multiples.fill(scratch, bases, (int) from, (int) (to - from))));
      return Optional.of(multiples);
    } catch (RuntimeException | Error e) {
      multiples.buffer.close();
      throw e;
    }
  }

  /** No multiple is infinity, since every curve and twist has odd order. */
  private void fill(MsmScratch scratch, BaseTable bases, int first, int count) {
    BatchAffineAdder adder = scratch.reducer(bases.group()).adder();
    int[] slots = IntStream.range(0, count).toArray();
    boolean[] finite = new boolean[count];
    for (int lane = 0; lane < count; lane++) {
      adder.select(lane, first + lane);
    }
    adder.start(bases.points(), count);
    for (int copy = 0; copy < windows.digitsPerWindow(); copy++) {
      for (int bit = 0; copy > 0 && bit < windows.digitWidth(0); bit++) {
        adder.doubleSums(count);
      }
      long offset = (copy * bases.size() + first) * bases.group().pointBytes();
      MemorySegment target = buffer.bytes().asSlice(offset);
      adder.store(0, count, slots, target, finite);
    }
  }
}
