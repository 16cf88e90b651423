package grotto.backend.cpu.msm;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.backend.cpu.field.BatchField.CAPACITY;

import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.PointArray;
import grotto.backend.cpu.field.KernelMode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;

/** One thread's working memory for point vectors of one group. Its size is bounded. */
final class PointVectorScratch {
  final LinearCombiner combiner;

  /** Capacity for {@link grotto.backend.cpu.field.BatchField#CAPACITY} canonical scalars. */
  final MemorySegment scalars = Arena.ofAuto().allocate(CAPACITY * SCALAR_BYTES, Long.BYTES);

  private final Group group;
  private final PointCodec codec;
  private final SegmentedReducer reducer;
  private final MemorySegment encoded;
  private final Segments pairs = new Segments();
  private final PointBuffer operands = new PointBuffer();
  private final PointBuffer results = new PointBuffer();

  PointVectorScratch(Group group, KernelMode mode, PointCodec codec, SegmentedReducer reducer) {
    this.group = group;
    this.codec = codec;
    this.reducer = reducer;
    combiner = new LinearCombiner(group, mode, reducer);
    encoded = Arena.ofAuto().allocate((long) CAPACITY * group.pointBytes(), Long.BYTES);
  }

  /**
   * Returns a buffer with capacity for the operands of {@link #addPairs} of {@code count} pairs.
   */
  PointBuffer reserveOperands(int count) {
    operands.reserve(2 * Math.ceilDiv(count, CAPACITY) * CAPACITY, group.pointBytes());
    return operands;
  }

  /** Returns the operand buffer, with factors[first + i]·points[indices(i)] in each slot i. */
  PointBuffer scale(
      PointArray points, IntToLongFunction indices, MemorySegment factors, long first, int count) {
    load(points, indices, count, combiner.reset(count, count), 0);
    for (int i = 0; i < count; i++) {
      combiner.addTerm(i, i, factors, first + i);
    }
    combiner.computeInto(reserveOperands(count));
    return operands;
  }

  /**
   * Returns a buffer with operands[count + i] + operands[i] in slot i and, if {@code
   * withDifferences}, operands[count + i] - operands[i] in slot count + i.
   */
  PointBuffer addPairs(int count, boolean withDifferences) {
    int keyCount = withDifferences ? 2 * count : count;
    pairs.sort(
        keyCount,
        sink -> {
          for (int key = 0; key < keyCount; key++) {
            int slot = key < count ? key : key - count;
            if (operands.finite[count + slot]) {
              sink.accept(key, count + slot);
            }
            if (operands.finite[slot]) {
              sink.accept(key, key < count ? slot : slot | Integer.MIN_VALUE);
            }
          }
        });
    reducer.sum(operands.table, pairs, results);
    return results;
  }

  /**
   * Decodes points[indices(i)] into slot firstSlot + i of {@code out}, for i below {@code count}.
   *
   * @throws InvalidPointException if one is not on the curve
   */
  void load(
      PointArray points, IntToLongFunction indices, int count, PointBuffer out, int firstSlot) {
    long size = group.pointBytes();
    for (int first = 0; first < count; first += CAPACITY) {
      int length = Math.min(CAPACITY, count - first);
      for (int i = 0; i < length; i++) {
        long offset = indices.applyAsLong(first + i) * size;
        MemorySegment.copy(points.bytes(), offset, encoded, i * size, size);
      }
      PointArray chunk = new PointArray(group, points.layout(), encoded).slice(0, length);
      long invalid = codec.decode(chunk, out, firstSlot + first);
      if (invalid >= 0) {
        throw new InvalidPointException(indices.applyAsLong(first + (int) invalid));
      }
    }
  }

  /**
   * Encodes slot firstSlot + i of {@code source} into out[indices(i)], for i below {@code count}.
   */
  void store(
      PointBuffer source, int firstSlot, int count, PointArray out, IntToLongFunction indices) {
    long size = group.pointBytes();
    PointArray chunk = new PointArray(group, out.layout(), encoded);
    for (int first = 0; first < count; first += CAPACITY) {
      int length = Math.min(CAPACITY, count - first);
      codec.store(source, firstSlot + first, length, chunk, 0);
      for (int i = 0; i < length; i++) {
        long offset = indices.applyAsLong(first + i) * size;
        MemorySegment.copy(encoded, i * size, out.bytes(), offset, size);
      }
    }
  }
}
