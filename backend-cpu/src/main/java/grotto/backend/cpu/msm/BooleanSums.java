package grotto.backend.cpu.msm;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.r1cs.BitMask;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The sums of the bases that each of several masks selects. The bits that m masks give a wire are
 * its bucket index, so a point is added once instead of m/2 times. Sum k is then the sum of the
 * buckets whose index has bit k.
 */
final class BooleanSums {
  // The bounds on the mask words that one task covers.
  private static final int MIN_TASK_WORDS = 1 << 7;
  private static final int MAX_TASK_WORDS = 1 << 13;

  /** A task has at least 2^this points per bucket, since a bucket costs two more additions. */
  private static final int LOG_MIN_BUCKET_SIZE = 3;

  private final Workers workers;
  private final ObjectPool<MsmScratch> scratchPool;
  private final BaseTable table;
  private final long taskWords;

  BooleanSums(Workers workers, ObjectPool<MsmScratch> scratchPool, BaseTable table) {
    this.workers = workers;
    this.scratchPool = scratchPool;
    this.table = table;
    long wordsPerTask = Math.ceilDiv(table.wires().wordCount(), 2L * workers.threads());
    taskWords = Math.clamp(wordsPerTask, MIN_TASK_WORDS, MAX_TASK_WORDS);
  }

  List<Point> compute(List<BitMask> masks) {
    long taskCount = Math.max(1, Math.ceilDiv(table.wires().wordCount(), taskWords));
    int logTaskPoints = Long.SIZE - 1 - Long.numberOfLeadingZeros(table.size() / taskCount);
    int maxMasksPerPass = Math.max(1, logTaskPoints - LOG_MIN_BUCKET_SIZE);
    List<Point> sums = new ArrayList<>();
    for (int passes = Math.ceilDiv(masks.size(), maxMasksPerPass); passes > 0; passes--) {
      int count = Math.ceilDiv(masks.size() - sums.size(), passes);
      sums.addAll(runPass(masks.subList(sums.size(), sums.size() + count)));
    }
    return sums;
  }

  private List<Point> runPass(List<BitMask> masks) {
    Group group = table.group();
    Point[] totals = new Point[masks.size()];
    Arrays.fill(totals, group.infinity());
    workers.forRanges(
        table.wires().wordCount(),
        taskWords,
        (from, to) ->
            scratchPool.withInstance(
                scratch -> {
                  sumWords(scratch, masks, from, to);
                  synchronized (totals) {
                    Arrays.setAll(totals, k -> totals[k].add(scratch.readSum(group, k)));
                  }
                }));
    return List.of(totals);
  }

  /** Leaves the sum for mask k, over the words from {@code from} to {@code to}, in slot k. */
  private void sumWords(MsmScratch scratch, List<BitMask> masks, long from, long to) {
    int bucketCount = 1 << masks.size();
    Segments segments = scratch.segments;
    int[] buckets = new int[Long.SIZE];
    int[] points = new int[Long.SIZE];
    segments.reset(bucketCount);
    for (long word = from; word < to; word++) {
      int count = Long.bitCount(listBuckets(masks, word, buckets));
      for (int i = 0; i < count; i++) {
        segments.countKey(buckets[i] - 1);
      }
    }
    segments.computeOffsets();
    for (long word = from; word < to; word++) {
      int count = table.listPoints(word, listBuckets(masks, word, buckets), points, 0);
      for (int i = 0; i < count; i++) {
        segments.scatterEntry(buckets[i] - 1, points[i]);
      }
    }
    scratch.reducer(table.group()).sum(table.points(), segments, scratch.sums);
    new BucketReduction(
            new Windows(masks.size() + 1, 1), new MsmPlan.Task(0, 1, 0, 1), 0, bucketCount)
        .sumByBit(scratch, table.group());
  }

  /** Returns the wires of one word that any mask selects, and lists their bucket indices. */
  private long listBuckets(List<BitMask> masks, long word, int[] buckets) {
    long selected = 0;
    for (BitMask mask : masks) {
      selected |= table.terms(mask, word);
    }
    int count = Long.bitCount(selected);
    Arrays.fill(buckets, 0, count, 0);
    for (int k = 0; k < masks.size(); k++) {
      long bits = masks.get(k).word(word);
      long remaining = selected;
      for (int i = 0; i < count; i++, remaining &= remaining - 1) {
        buckets[i] |= (int) (bits >>> Long.numberOfTrailingZeros(remaining) & 1) << k;
      }
    }
    return selected;
  }
}
