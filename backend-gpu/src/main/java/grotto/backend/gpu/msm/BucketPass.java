package grotto.backend.gpu.msm;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import java.util.List;

/** Sorts a list of entries that the caller writes, and adds them into sets of buckets. */
final class BucketPass {
  private final Sort sort;
  private final Buckets buckets;

  /** At most {@code maxKeptEntries} of the {@code entries} are not skipped. */
  BucketPass(
      Gpu gpu,
      Group group,
      MsmCostModel costs,
      Scratch scratch,
      long entries,
      long maxKeptEntries,
      int sets,
      int bucketBits) {
    int chainLength = costs.chooseChainLength(maxKeptEntries, (long) sets << bucketBits);
    sort =
        new Sort(
            gpu, scratch, entries, Chains.padEntryCount(entries, chainLength), sets, bucketBits);
    buckets =
        new Buckets(
            gpu, group, costs, scratch, maxKeptEntries, sets, bucketBits, sort.reusableBuffers());
  }

  Slot keys() {
    return sort.keys();
  }

  Slot references() {
    return sort.references();
  }

  /** Returns, for each set, its total and then its sum for each bit of the bucket index. */
  List<Point> run(CommandScope scope, Chunk chunk) {
    sort.enqueue(scope);
    Buffer references = scope.buffer(sort.sortedReferences());
    return buckets.run(
        scope, new SortedList(chunk.points(), references, scope.buffer(sort.offsets())));
  }
}
