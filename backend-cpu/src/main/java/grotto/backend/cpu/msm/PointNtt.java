package grotto.backend.cpu.msm;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.backend.cpu.field.BatchField.CAPACITY;

import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;

/**
 * The steps of a Cooley-Tukey transform of 2^log points, from natural to bit-reversed order. In
 * every stage, group g has the twiddle root^reverse(g), where reverse is over log - 1 bits.
 */
final class PointNtt {
  /** The bit reversal visits squares of this many rows and columns, so pages are reused. */
  private static final int LOG_TILE_SIDE = 6;

  private final Element root;
  private final int log;

  /** The twiddles of the first groups. */
  private final Element[] lowTwiddles;

  PointNtt(Element root, int log) {
    this.root = root;
    this.log = log;
    lowTwiddles = new Element[(int) Math.min(CAPACITY, 1L << (log - 1))];
    for (int group = 0; group < lowTwiddles.length; group++) {
      int lowestBit = Integer.lowestOneBit(group);
      lowTwiddles[group] =
          group == lowestBit
              ? computeTwiddle(group)
              : lowTwiddles[lowestBit].multiply(lowTwiddles[group - lowestBit]);
    }
  }

  private Element computeTwiddle(long group) {
    return root.pow(Long.reverse(2 * group) >>> -log);
  }

  /**
   * Computes the {@code count} butterflies from {@code first} on, in the stage whose operands are
   * 2^logHalf apart. They must not span a multiple of the batch capacity.
   */
  void computeButterflies(
      PointVectorScratch scratch,
      PointArray out,
      PointArray source,
      int logHalf,
      long first,
      int count) {
    Element highTwiddle = computeTwiddle((first >> logHalf) & -CAPACITY);
    for (int i = 0; i < count; i++) {
      Element twiddle = lowTwiddles[(int) (((first + i) >> logHalf) % CAPACITY)];
      root.field()
          .prime()
          .write(scratch.scalars, (long) i * SCALAR_BYTES, twiddle.multiply(highTwiddle));
    }
    IntToLongFunction even = i -> first + i + ((first + i) >> logHalf << logHalf);
    IntToLongFunction odd = i -> even.applyAsLong(i) + (1L << logHalf);
    PointBuffer operands = scratch.scale(source, odd, scratch.scalars, 0, count);
    scratch.load(source, even, count, operands, count);
    PointBuffer results = scratch.addPairs(count, true);
    scratch.store(results, 0, count, out, even);
    scratch.store(results, count, count, out, odd);
  }

  /** Does the swaps of the bit reversal that are numbered from {@code from} up to {@code to}. */
  void reverseBits(PointArray points, long from, long to) {
    int logSide = Math.min(LOG_TILE_SIDE, log / 2);
    long mask = (1L << logSide) - 1;
    long size = points.group().pointBytes();
    MemorySegment bytes = points.bytes();
    MemorySegment saved = MemorySegment.ofArray(new byte[(int) size]);
    for (long number = from; number < to; number++) {
      long row = (number >> logSide) & mask;
      long index =
          (row << (log - logSide)) | (number >> (2 * logSide) << logSide) | (number & mask);
      long mirror = Long.reverse(index) >>> -log;
      if (index < mirror) {
        MemorySegment.copy(bytes, index * size, saved, 0, size);
        MemorySegment.copy(bytes, mirror * size, bytes, index * size, size);
        MemorySegment.copy(saved, 0, bytes, mirror * size, size);
      }
    }
  }
}
