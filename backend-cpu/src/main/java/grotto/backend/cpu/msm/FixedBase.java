package grotto.backend.cpu.msm;

import static grotto.backend.cpu.field.BatchField.CAPACITY;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.r1cs.BitMask;
import grotto.backend.cpu.host.HostAllocator;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Fixed-base scalar multiplication. A table holds d·2^start·base for every digit d of every window,
 * so a multiple costs one addition a window and no doubling.
 */
final class FixedBase {
  /** Wider windows would make the table exceed the cache. */
  private static final int MAX_WIDTH = 13;

  private static final int GRAIN = 4 * CAPACITY;

  private final Workers workers;
  private final ObjectPool<MsmScratch> scratchPool;
  private final Group group;
  private final Windows windows;
  private final boolean[] finite;

  FixedBase(Workers workers, ObjectPool<MsmScratch> scratchPool, Group group, long multiples) {
    this.workers = workers;
    this.scratchPool = scratchPool;
    this.group = group;
    // An entry of the table costs width/2 additions, so this keeps it to about a fifth of the work.
    int width = Math.clamp(Long.SIZE - Long.numberOfLeadingZeros(multiples) - 4, 2, MAX_WIDTH);
    int bits = group.curve().fr().modulus().bitLength() + 1;
    windows = new Windows(bits, Math.min(bits / 2, Math.ceilDiv(bits, width)));
    finite = new boolean[windows.count() * windows.buckets()];
  }

  void multiply(Point base, MemorySegment scalars, PointArray out, HostAllocator memory) {
    try (HostAllocator.Buffer table = memory.allocate((long) finite.length * group.pointBytes());
        Arena arena = Arena.ofShared()) {
      PointArray doublings =
          PointArray.allocate(group, PointArray.Layout.MONTGOMERY, windows.bits(), arena);
      Point point = base;
      for (int bit = 0; bit < windows.bits(); bit++, point = point.twice()) {
        doublings.set(bit, point);
      }
      BitMask finiteDoublings = new BitMask(windows.bits(), arena);
      scratchPool.withInstance(
          scratch -> {
            if (scratch.codec(group).check(doublings, 0, windows.bits(), finiteDoublings) >= 0) {
              throw new IllegalArgumentException("base is not on the curve: " + base);
            }
          });
      workers.forRanges(
          windows.count(),
          Math.ceilDiv(GRAIN, windows.buckets()),
          (from, to) ->
              scratchPool.withInstance(
                  scratch ->
                      tabulate(scratch, doublings, finiteDoublings, (int) from, (int) to, table)));
      workers.forRanges(
          out.size(),
          GRAIN,
          (from, to) ->
              scratchPool.withInstance(
                  scratch -> lookUp(scratch, table, scalars, from, (int) (to - from), out)));
    }
  }

  private void tabulate(
      MsmScratch scratch,
      PointArray doublings,
      BitMask finiteDoublings,
      int first,
      int end,
      HostAllocator.Buffer table) {
    int buckets = windows.buckets();
    int slots = (end - first) * buckets;
    scratch.segments.sort(
        slots,
        sink -> {
          for (int slot = 0; slot < slots; slot++) {
            int window = first + slot / buckets;
            int digit = (slot % buckets + 1) & ((1 << windows.width(window)) - 1);
            for (; digit != 0; digit &= digit - 1) {
              int bit = windows.start(window) + Integer.numberOfTrailingZeros(digit);
              if (finiteDoublings.get(bit)) {
                sink.accept(slot, bit);
              }
            }
          }
        });
    scratch.reducer(group).sum(doublings.bytes(), scratch.segments, scratch.sums);
    long size = group.pointBytes();
    MemorySegment.copy(scratch.sums.table, 0, table.bytes(), first * size * buckets, slots * size);
    System.arraycopy(scratch.sums.finite, 0, finite, first * buckets, slots);
  }

  private void lookUp(
      MsmScratch scratch,
      HostAllocator.Buffer table,
      MemorySegment scalars,
      long first,
      int count,
      PointArray out) {
    short[] digits = new short[windows.count()];
    int buckets = windows.buckets();
    scratch.segments.sort(
        count,
        sink -> {
          for (int i = 0; i < count; i++) {
            scratch.readScalars(scalars, first + i, 1);
            windows.recode(scratch.scalars, 0, digits, 0, 1);
            for (int window = 0; window < digits.length; window++) {
              int slot = window * buckets + Math.abs(digits[window]) - 1;
              if (digits[window] != 0 && finite[slot]) {
                sink.accept(i, slot | (digits[window] & Integer.MIN_VALUE));
              }
            }
          }
        });
    scratch.reducer(group).sum(table.bytes(), scratch.segments, scratch.sums);
    for (int done = 0; done < count; done += CAPACITY) {
      scratch
          .codec(group)
          .store(scratch.sums, done, Math.min(CAPACITY, count - done), out, first + done);
    }
  }
}
