package grotto.backend.cpu.msm;

import grotto.api.curve.Point;
import grotto.api.r1cs.BitMask;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bucket method with signed digits, for one MSM at a time. It keeps its arrays for the next.
 */
final class Pippenger {
  /** Longer MSMs are processed in chunks, which bounds the heap and adds 3% to the additions. */
  private static final int CHUNK = 1 << 20;

  /** The words of the masks whose terms one task recodes. */
  private static final int SLICE = 32;

  private final Workers workers;
  private final ObjectPool<MsmScratch> scratchPool;

  /** For each window that is split. The first of its tasks to start sorts it for all. */
  private final List<Segments> sharedSorts = new ArrayList<>();

  private int terms;
  private int stride;
  private int[] points = new int[0];

  /** Digit w of term i is at w·stride + i. */
  private short[] digits = new short[0];

  Pippenger(Workers workers, ObjectPool<MsmScratch> scratchPool) {
    this.workers = workers;
    this.scratchPool = scratchPool;
  }

  /** Returns Σ scalar·point over the wires in {@code mask}, which has one scalar for each. */
  Point sum(
      BaseTable table,
      @Nullable PrecomputedMultiples multiples,
      BitMask mask,
      MemorySegment scalars) {
    int slices = (int) Math.ceilDiv(mask.wordCount(), SLICE);
    int[] termOffsets = new int[slices + 1];
    for (int slice = 0; slice < slices; slice++) {
      termOffsets[slice + 1] =
          termOffsets[slice] + table.countTerms(mask, (long) slice * SLICE, end(mask, slice));
    }
    Point total = table.group().infinity();
    for (int first = 0, last; termOffsets[first] < termOffsets[slices]; first = last) {
      // Chunks are equal, since a short one at the end would need more additions for each term.
      int remaining = termOffsets[slices] - termOffsets[first];
      int chunkTerms = Math.ceilDiv(remaining, Math.ceilDiv(remaining, CHUNK + CHUNK / 8));
      for (last = first; termOffsets[last] - termOffsets[first] < chunkTerms; ) {
        last++;
      }
      terms = termOffsets[last] - termOffsets[first];
      MsmPlan plan =
          multiples == null
              ? MsmPlan.choose(table.scalarBits(), terms, workers.threads())
              : MsmPlan.choose(table.scalarBits(), terms, workers.threads(), multiples.windows());
      recode(
          table,
          plan.windows(),
          mask,
          scalars,
          first,
          Arrays.copyOfRange(termOffsets, first, last + 1));
      MemorySegment bases =
          multiples != null && plan.windows().digitsPerWindow() > 1
              ? multiples.buffer().bytes()
              : table.points();
      total = total.add(sumChunk(table, bases, plan));
    }
    return total;
  }

  private static long end(BitMask mask, long slice) {
    return Math.min(mask.wordCount(), (slice + 1) * SLICE);
  }

  /** Lists the points and digits of the slices from {@code first} on, given their terms' bounds. */
  private void recode(
      BaseTable table,
      Windows windows,
      BitMask mask,
      MemorySegment scalars,
      int first,
      int[] bounds) {
    if (points.length < terms) {
      points = new int[terms + terms / 32];
    }
    // Digit arrays that are a multiple of a page apart would evict each other from the cache.
    stride = (terms | 2047) + 33;
    if (digits.length < windows.digitCount() * stride) {
      digits = new short[windows.digitCount() * (stride + stride / 32)];
    }
    workers.forRanges(
        bounds.length - 1,
        1,
        (slice, _) ->
            scratchPool.withInstance(
                scratch -> {
                  int term = bounds[(int) slice] - bounds[0];
                  long end = end(mask, first + slice);
                  for (long word = (first + slice) * SLICE; word < end; word++) {
                    long wires = table.terms(mask, word);
                    if (wires != 0) {
                      long members = mask.word(word);
                      scratch.readScalars(
                          scalars, mask.rank(word * Long.SIZE), Long.bitCount(members));
                      recode(windows, scratch.scalars, Long.compress(wires, members), term);
                      term = table.listPoints(word, wires, points, term);
                    }
                  }
                }));
  }

  /** Recodes the scalars whose indices are the bits of a word, as consecutive terms. */
  private void recode(Windows windows, long[] scalars, long indices, int term) {
    for (; indices != 0; indices &= indices - 1) {
      windows.recode(scalars, Long.numberOfTrailingZeros(indices), digits, term++, stride);
    }
  }

  private Point sumChunk(BaseTable table, MemorySegment bases, MsmPlan plan) {
    Windows windows = plan.windows();
    while (sharedSorts.size() < windows.count() - plan.unsplitCount()) {
      sharedSorts.add(new Segments());
    }
    sharedSorts.forEach(segments -> segments.reset(0));
    List<MsmPlan.Task> tasks = plan.tasks();
    Point[] byWindow = new Point[windows.count()];
    Arrays.fill(byWindow, table.group().infinity());
    workers.forRanges(
        tasks.size(),
        1,
        (index, _) ->
            scratchPool.withInstance(
                scratch -> {
                  MsmPlan.Task task = tasks.get((int) index);
                  Point sum = run(scratch, table, bases, plan, task);
                  synchronized (byWindow) {
                    byWindow[task.first()] = byWindow[task.first()].add(sum);
                  }
                }));
    Point total = table.group().infinity();
    for (int window = windows.count() - 1; window >= 0; window--) {
      for (int bit = 0; bit < windows.width(window) && !total.isInfinity(); bit++) {
        total = total.twice();
      }
      total = total.add(byWindow[window]);
    }
    return total;
  }

  /** Returns one task's sum, as if its lowest window started at bit 0. */
  private Point run(
      MsmScratch scratch, BaseTable table, MemorySegment bases, MsmPlan plan, MsmPlan.Task task) {
    Windows windows = plan.windows();
    Segments sorted = scratch.segments;
    int skipped = 0;
    if (task.first() < plan.unsplitCount()) {
      sort(sorted, windows, task, (int) table.size());
    } else {
      Segments window = sharedSorts.get(task.first() - plan.unsplitCount());
      synchronized (window) {
        if (window.keyCount() == 0) {
          sort(window, windows, task, (int) table.size());
        }
      }
      sorted = scratch.part;
      skipped = sorted.setView(window, task.from(), task.to());
    }
    scratch.reducer(table.group()).sum(bases, sorted, scratch.sums);
    return new BucketReduction(windows, task, skipped, sorted.keyCount())
        .computeWeightedSum(scratch, table.group());
  }

  private void sort(Segments segments, Windows windows, MsmPlan.Task task, int baseCount) {
    int keyBits = windows.digitWidth(task.first()) - 1;
    int copies = windows.digitsPerWindow();
    segments.reset((task.end() - task.first()) << keyBits);
    for (int digit = task.first() * copies; digit < task.end() * copies; digit++) {
      segments.countDigits(
          (digit / copies - task.first()) << keyBits, digits, digit * stride, terms);
    }
    segments.computeOffsets();
    for (int digit = task.first() * copies; digit < task.end() * copies; digit++) {
      int firstKey = (digit / copies - task.first()) << keyBits;
      segments.scatterDigits(
          firstKey, digits, digit * stride, terms, points, digit % copies * baseCount);
    }
  }
}
