package grotto.backend.cpu.msm;

import static grotto.backend.cpu.field.BatchField.CAPACITY;
import static grotto.backend.cpu.msm.GlvDigits.MAX_MAGNITUDE;

import grotto.api.curve.Group;
import grotto.api.internal.Endomorphism;
import grotto.backend.cpu.field.KernelMode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Computes many short linear combinations of points, one in each lane, by Straus's method on GLV
 * digits. The terms of a combination share its doublings, and the terms of a point share its table
 * of multiples. The cost follows the length of the scalars: 0 and ±1 need no doubling and no table.
 */
final class LinearCombiner {
  static final int MAX_POINTS = 2 * CAPACITY;
  static final int MAX_TERMS = 8 * CAPACITY;

  /** The value of {@link #tableSizes} for a point that needs every multiple and its image. */
  private static final int FULL_TABLE = MAX_MAGNITUDE + 1;

  private final int pointBytes;
  private final GlvDigits digits;
  private final BatchAffineAdder adder;
  private final SegmentedReducer reducer;

  /** The points, then their multiples by 2 to 8, then the endomorphism's images of all these. */
  private final PointBuffer table = new PointBuffer();

  private final PointBuffer windowSums = new PointBuffer();
  private final Segments order = new Segments();
  private final Segments termsByKey = new Segments();
  private final Segments entries = new Segments();
  private final int[] laneSlots = new int[CAPACITY];
  private final int[] termKeys = new int[MAX_TERMS];
  private final int[] termPoints = new int[MAX_TERMS];

  /** For each point, the largest multiple that a term needs, or {@link #FULL_TABLE}. */
  private final int[] tableSizes = new int[MAX_POINTS];

  /** For each key, the number of windows in its longest scalar. */
  private final int[] windowCounts = new int[MAX_TERMS];

  private int pointCount;
  private int keyCount;
  private int termCount;

  LinearCombiner(Group group, KernelMode mode, SegmentedReducer reducer) {
    this.pointBytes = group.pointBytes();
    this.digits = new GlvDigits(group, MAX_TERMS);
    this.adder = new BatchAffineAdder(group, mode);
    this.reducer = reducer;
    adder.setBeta(Endomorphism.of(group).beta());
  }

  /**
   * Starts {@code keyCount} empty combinations. Returns the buffer whose first {@code pointCount}
   * slots the caller must fill before it adds terms.
   */
  PointBuffer reset(int pointCount, int keyCount) {
    this.pointCount = pointCount;
    this.keyCount = keyCount;
    termCount = 0;
    Arrays.fill(tableSizes, 0, pointCount, 0);
    Arrays.fill(windowCounts, 0, keyCount, 0);
    table.reserve(2 * MAX_MAGNITUDE * Math.ceilDiv(pointCount, CAPACITY) * CAPACITY, pointBytes);
    return table;
  }

  /** Adds scalars[index] times the point in slot {@code point} to the combination {@code key}. */
  void addTerm(int key, int point, MemorySegment scalars, long index) {
    int windowCount = table.finite[point] ? digits.recode(termCount, scalars, index) : 0;
    if (windowCount == 0) {
      return;
    }
    int tableSize = tableSizes[point];
    for (int window = 0; window < windowCount && tableSize < FULL_TABLE; window++) {
      boolean needsImage = digits.get(termCount, window, 1) != 0;
      int magnitude = Math.abs(digits.get(termCount, window, 0));
      tableSize = needsImage ? FULL_TABLE : Math.max(tableSize, magnitude);
    }
    tableSizes[point] = tableSize;
    windowCounts[key] = Math.max(windowCounts[key], windowCount);
    termKeys[termCount] = key;
    termPoints[termCount++] = point;
  }

  /** Writes each combination to the slot of {@code out} that is its key. */
  void computeInto(PointBuffer out) {
    sortDescending(tableSizes, pointCount, FULL_TABLE, 2);
    for (int first = 0; first < order.size(); first += CAPACITY) {
      computeTables(first, Math.min(CAPACITY, order.size() - first));
    }
    termsByKey.sort(
        keyCount,
        sink -> {
          for (int term = 0; term < termCount; term++) {
            sink.accept(termKeys[term], term);
          }
        });
    Arrays.fill(out.finite, 0, keyCount, false);
    sortDescending(windowCounts, keyCount, GlvDigits.MAX_WINDOWS, 1);
    for (int first = 0; first < order.size(); first += CAPACITY) {
      int lanes = Math.min(CAPACITY, order.size() - first);
      for (int lane = 0; lane < lanes; lane++) {
        laneSlots[lane] = order.entry(first + lane);
      }
      sumWindows(lanes);
      combineWindows(lanes);
      adder.store(0, lanes, laneSlots, out.table, out.finite);
    }
  }

  /** Lists in {@link #order} the indices of the values from {@code max} down to {@code min}. */
  private void sortDescending(int[] values, int count, int max, int min) {
    order.sort(
        max - min + 1,
        sink -> {
          for (int i = 0; i < count; i++) {
            if (values[i] >= min) {
              sink.accept(max - values[i], i);
            }
          }
        });
  }

  /** Returns how many of the {@code lanes} points from {@code first} on need {@code tableSize}. */
  private int countLanes(int first, int lanes, int tableSize) {
    return Math.clamp(order.start(FULL_TABLE - tableSize + 1) - first, 0, lanes);
  }

  private void computeTables(int first, int lanes) {
    for (int lane = 0; lane < lanes; lane++) {
      adder.select(lane, order.entry(first + lane));
    }
    adder.start(table.table, lanes);
    int imageLanes = countLanes(first, lanes, FULL_TABLE);
    for (int multiple = 1; multiple <= MAX_MAGNITUDE; multiple++) {
      int active = multiple == 1 ? lanes : countLanes(first, lanes, multiple);
      if (active == 0) {
        return;
      }
      if (multiple == 2) {
        adder.doubleSums(active);
      } else if (multiple > 2) {
        for (int lane = 0; lane < active; lane++) {
          adder.select(lane, order.entry(first + lane));
        }
        adder.add(table.table, active);
      }
      if (multiple > 1) {
        assignTableSlots(first, active, multiple, 0);
        adder.store(0, active, laneSlots, table.table, table.finite);
      }
      assignTableSlots(first, imageLanes, multiple, 1);
      adder.storeImages(imageLanes, laneSlots, table.table, table.finite);
    }
  }

  private void assignTableSlots(int first, int lanes, int multiple, int half) {
    for (int lane = 0; lane < lanes; lane++) {
      laneSlots[lane] = tableSlot(order.entry(first + lane), multiple, half);
    }
  }

  private int tableSlot(int point, int multiple, int half) {
    return (half * MAX_MAGNITUDE + multiple - 1) * pointCount + point;
  }

  /** Sets slot window·lanes + lane of {@link #windowSums} to the sum of that window's digits. */
  private void sumWindows(int lanes) {
    entries.sort(
        windowCounts[laneSlots[0]] * lanes,
        sink -> {
          for (int lane = 0; lane < lanes; lane++) {
            int key = laneSlots[lane];
            for (int i = termsByKey.start(key); i < termsByKey.start(key + 1); i++) {
              emitDigits(termsByKey.entry(i), lane, lanes, sink);
            }
          }
        });
    reducer.sum(table.table, entries, windowSums);
  }

  private void emitDigits(int term, int lane, int lanes, Segments.Sink sink) {
    for (int i = 0, end = 2 * digits.windowCount(term); i < end; i++) {
      int digit = digits.get(term, i / 2, i % 2);
      int slot = tableSlot(termPoints[term], Math.abs(digit), i % 2);
      if (digit != 0 && table.finite[slot]) {
        sink.accept(i / 2 * lanes + lane, slot | (digit & Integer.MIN_VALUE));
      }
    }
  }

  /** Horner's rule. A lane becomes active at the highest window of its scalars. */
  private void combineWindows(int lanes) {
    int active = 0;
    for (int window = windowCounts[laneSlots[0]] - 1; window >= 0; window--) {
      for (int bit = 0; active > 0 && bit < GlvDigits.WIDTH; bit++) {
        adder.doubleSums(active);
      }
      while (active < lanes && windowCounts[laneSlots[active]] > window) {
        adder.setInfinity(active++);
      }
      for (int lane = 0; lane < active; lane++) {
        adder.select(lane, window * lanes + lane);
        if (!windowSums.finite[window * lanes + lane]) {
          adder.skip(lane);
        }
      }
      adder.add(windowSums.table, active);
    }
  }
}
