package grotto.backend.cpu.msm;

import java.util.ArrayList;
import java.util.List;

/**
 * How one MSM is split into tasks. The low windows are grouped unsplit. The high ones are split
 * into parts of decreasing size, so that threads finish together even on cores that differ in
 * speed.
 *
 * @param unsplitCount the number of windows that are not split
 * @param terms the number of entries in one window
 */
record MsmPlan(Windows windows, int unsplitCount, int terms, int threads) {
  // Costs in additions. Reducing takes two for each bucket and filling saves one, but each is also
  // stored and fetched again; and a task ends in about twenty small batches, each with an
  // inversion.
  private static final double BUCKET_COST = 1.8;
  private static final double TASK_COST = 2000;
  private static final double MIN_PART_COST = 8 * TASK_COST;

  /** The cost of sorting one entry. Threads that share a window wait for its sort. */
  private static final double SORT_COST = 0.03;

  /** What cache misses add to the cost of an entry each time that the table's size doubles. */
  private static final double TABLE_DOUBLING_COST = 0.015;

  /** Multiples are precomputed only if they save at least this fraction of the time. */
  private static final double MIN_PRECOMPUTATION_GAIN = 0.04;

  /** Short MSMs put several windows in a task, up to about this many entries, to fill batches. */
  private static final int TASK_ENTRIES = 1 << 17;

  /** Each copy costs about half an MSM to compute, and later ones gain little. */
  private static final int MAX_COPIES = 9;

  /** The smallest part is about one thread's work divided by this. */
  private static final int PARTS_PER_THREAD = 24;

  /**
   * The windows from {@code first} up to, but not including, {@code end}; and of their sorted
   * entries, those between two fractions.
   */
  record Task(int first, int end, double from, double to) {}

  /** Returns the plan of least estimated time. */
  static MsmPlan choose(int bits, int terms, int threads) {
    MsmPlan best = of(new Windows(bits, bits / 2), terms, threads);
    for (int count = Math.ceilDiv(bits, Windows.MAX_WIDTH); count < bits / 2; count++) {
      MsmPlan plan = of(new Windows(bits, count), terms, threads);
      if (plan.cost() < best.cost()) {
        best = plan;
      }
    }
    return best;
  }

  /** Returns the cheaper of the plan for the {@code precomputed} windows and the best plain one. */
  static MsmPlan choose(int bits, int terms, int threads, Windows precomputed) {
    MsmPlan plain = choose(bits, terms, threads);
    MsmPlan shared = ofPrecomputed(bits, precomputed, terms, threads);
    return shared.cost() < plain.cost() ? shared : plain;
  }

  /** Returns the windows to precompute for, with at most {@code maxCopies} digits in each. */
  static Windows chooseWindows(int bits, int terms, int threads, int maxCopies) {
    MsmPlan best = choose(bits, terms, threads);
    double bestCost = best.cost() * (1 - MIN_PRECOMPUTATION_GAIN);
    for (int copies = 2; copies <= Math.min(maxCopies, MAX_COPIES); copies++) {
      for (int width = 2; width <= Windows.MAX_WIDTH; width++) {
        int count = Math.ceilDiv(bits, copies * width);
        MsmPlan plan =
            ofPrecomputed(bits, new Windows(count * copies * width, count, copies), terms, threads);
        if (plan.cost() < bestCost) {
          best = plan;
          bestCost = plan.cost();
        }
      }
    }
    return best.windows;
  }

  /** The digits above {@code bits} are zero, and make no entries. */
  private static MsmPlan ofPrecomputed(int bits, Windows windows, int terms, int threads) {
    long entries = (long) terms * Math.ceilDiv(bits, windows.digitWidth(0));
    return of(windows, (int) Math.ceilDiv(entries, windows.count()), threads);
  }

  private static MsmPlan of(Windows windows, int terms, int threads) {
    MsmPlan plan = new MsmPlan(windows, windows.count(), terms, threads);
    return threads == 1 || plan.minPartFraction() > 0.5
        ? plan
        : new MsmPlan(
            windows, Math.max(0, windows.count() - threads - threads / 4), terms, threads);
  }

  /** Returns the tasks, in the order in which to start them. */
  List<Task> tasks() {
    List<Task> tasks = new ArrayList<>();
    for (int group = 0, groupCount = groupCount(); group < groupCount; group++) {
      tasks.add(
          new Task(
              group * unsplitCount / groupCount, (group + 1) * unsplitCount / groupCount, 0, 1));
    }
    // Guided self-scheduling: a part is half of the remaining work per thread.
    double portion = Math.min(1, (double) windows.count() / threads) / 2;
    for (double from = 0, to; from < 1; from = to) {
      to = from + Math.max(minPartFraction(), portion * (1 - from));
      to = to + minPartFraction() / 2 > 1 ? 1 : to;
      for (int window = unsplitCount; window < windows.count(); window++) {
        tasks.add(new Task(window, window + 1, from, to));
      }
    }
    return tasks;
  }

  private int groupCount() {
    long entries = (long) unsplitCount * terms;
    long rounds = Math.ceilDiv(entries, (long) TASK_ENTRIES * threads);
    long maxGroups = Math.ceilDiv(entries, (long) TASK_COST);
    return (int) Math.min(Math.min(rounds * threads, maxGroups), unsplitCount);
  }

  /** As a fraction of a window. */
  private double minPartFraction() {
    double windowsPerThread = (double) windows.count() / threads;
    return Math.max(windowsPerThread / PARTS_PER_THREAD, MIN_PART_COST / windowCost());
  }

  private double windowCost() {
    double wideFraction = (double) (windows.bits() % windows.count()) / windows.count();
    double meanBuckets = (1 << (windows.bits() / windows.digitCount() - 1)) * (1 + wideFraction);
    double tableDoublings = Math.log(windows.digitsPerWindow()) / Math.log(2);
    return terms * (1 + TABLE_DOUBLING_COST * tableDoublings) + BUCKET_COST * meanBuckets;
  }

  private double cost() {
    int groupCount = groupCount();
    double mean = (windows.count() * windowCost() + groupCount * TASK_COST) / threads;
    if (unsplitCount < windows.count()) {
      double idleFraction = Math.max(0, 1 - (double) windows.count() / threads);
      return mean + minPartFraction() * windowCost() / 2 + SORT_COST * terms * idleFraction;
    }
    double perTask = Math.ceilDiv(unsplitCount, groupCount) * windowCost() + TASK_COST;
    // Tasks are scheduled dynamically, so the time lies between the worst case and the mean.
    return (Math.ceilDiv(groupCount, threads) * perTask + mean) / 2;
  }
}
