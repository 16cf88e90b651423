package grotto.backend.gpu.msm;

import grotto.api.BackendException;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Accumulates a sorted list into bucket sets and reduces each set; see {@code reduce.c}. */
final class Buckets {
  /** TEAM_SIZE in team.h. */
  private static final int TEAM_SIZE = 4;

  /** The minimum run length in runs.h. */
  private static final int MIN_RUN_LENGTH = 4;

  private final Group group;
  private final Kernels accumulate;
  private final Kernels reduce;
  private final int sets;
  private final int bucketBits;
  private final long buckets;
  private final @Nullable Chains chains;
  private final long threads;
  private final Slot sums;
  private final Slot partials;
  private final Slot partialBuckets;
  private final Slot folded;

  Buckets(
      Gpu gpu,
      Group group,
      MsmCostModel costs,
      Scratch scratch,
      long entries,
      int sets,
      int bucketBits,
      List<Slot> reusableBuffers) {
    this.group = group;
    this.accumulate = gpu.kernels(KernelFile.ACCUMULATE, group.field());
    this.reduce = gpu.kernels(KernelFile.REDUCE, group.field());
    this.sets = sets;
    this.bucketBits = bucketBits;
    buckets = (long) sets << bucketBits;
    int chainLength = costs.chooseChainLength(entries, buckets);
    chains =
        chainLength == 0
            ? null
            : new Chains(gpu, group, scratch, entries, buckets, chainLength, reusableBuffers);
    long runs = Math.ceilDiv(chains == null ? entries : chains.outputEntries(), MIN_RUN_LENGTH);
    int groupSize = accumulate.groupSize();
    threads = Math.min(accumulate.residentThreads(), Math.ceilDiv(runs, groupSize) * groupSize);
    sums = scratch.reserveBytes(buckets * 2 * group.pointBytes());
    partials = scratch.reserveBytes(threads * 2 * group.pointBytes());
    partialBuckets = scratch.reserveWords(threads);
    folded = scratch.reserveBytes(foldedPoints() * 3L * group.pointBytes() / 2);
  }

  /** Returns, for each set, its total and then its sum for each bit of a bucket's index. */
  List<Point> run(CommandScope scope, SortedList input) {
    SortedList list = chains == null ? input : chains.run(scope, input);
    scope.clear(sums);
    scope.launch(
        accumulate,
        "accumulate",
        threads,
        list.points(),
        list.references(),
        list.offsets(),
        buckets,
        threads,
        sums,
        partials,
        partialBuckets);
    for (long stride = 1; stride < threads; stride *= 2) {
      long pairsOfGroups =
          Math.ceilDiv(TEAM_SIZE * Math.ceilDiv(threads, stride), 2 * reduce.groupSize());
      scope.launch(
          reduce,
          "merge_partials",
          pairsOfGroups * 2 * reduce.groupSize(),
          list.offsets(),
          buckets,
          threads,
          stride,
          sums,
          partials,
          partialBuckets);
    }
    for (int level = 0; level < bucketBits; level++) {
      long additions = (buckets >> (level + 1)) * (level + 1);
      scope.launch(reduce, "fold_buckets", TEAM_SIZE * additions, sums, buckets, level);
    }
    scope.launch(reduce, "export_folded", foldedPoints(), sums, sets, bucketBits, folded);
    MemorySegment bytes = MemorySegment.ofArray(new byte[(int) folded.bytes()]);
    scope.read(scope.buffer(folded), 0, bytes);
    return IntStream.range(0, foldedPoints())
        .mapToObj(
            i ->
                group.jacobian(
                    readCoordinate(bytes, 3 * i),
                    readCoordinate(bytes, 3 * i + 1),
                    readCoordinate(bytes, 3 * i + 2)))
        .toList();
  }

  private int foldedPoints() {
    return sets * (bucketBits + 1);
  }

  private Element readCoordinate(MemorySegment bytes, int index) {
    Field field = group.field();
    long[] slot = new long[field.limbCount()];
    for (int k = 0; k < field.degree(); k++) {
      long offset = ((long) index * field.degree() + k) * field.prime().byteLength();
      if (!field.prime().read(slot, k * field.prime().limbCount(), bytes, offset)) {
        throw new BackendException(
            "the device returned a non-canonical coordinate at index " + index);
      }
    }
    return field.element(slot, 0);
  }
}
