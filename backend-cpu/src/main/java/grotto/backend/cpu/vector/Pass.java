package grotto.backend.cpu.vector;

import static grotto.backend.cpu.field.Batches.LANES;

import grotto.backend.cpu.field.Twiddles;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a transform over memory.
 *
 * <p>The vector is a series of polynomials of 2^(logRows + logStride) coefficients; number b is to
 * be evaluated on the coset of shift·root^reverse(b). Written as rows of 2^logStride, each column
 * of it is multiplied by some {@link Multipliers} and then transformed. That <em>splits</em> it:
 * each row is a shorter polynomial for the next pass, and the last one leaves the values in
 * bit-reversed order. A transform's matrix is symmetric, so the transposed passes, in the opposite
 * order, <em>merge</em> coefficients in bit-reversed order into values in natural order.
 *
 * @param logStride 0, or at least 3, for one block of columns
 * @param split what is done to each column first
 * @param merge what is done to it then
 * @param multipliesByIndex whether coefficient k is multiplied by k/R between the two
 */
record Pass(
    int log,
    int logRows,
    int logStride,
    @Nullable Step split,
    @Nullable Step merge,
    boolean multipliesByIndex) {
  /** A column's transform, and its multipliers unless all are 1. */
  record Step(Twiddles twiddles, @Nullable Multipliers multipliers) {}

  /** Returns the number of tiles, each of which is one block of columns. */
  long tileCount() {
    return Math.ceilDiv(1L << (log - logRows), LANES);
  }

  /** Returns the index of a column's first scalar. */
  long firstIndex(long column) {
    return (column >> logStride << (logStride + logRows)) + (column & ((1L << logStride) - 1));
  }

  /** Returns the distance between a tile's columns. A single column is repeated in every lane. */
  long columnStep() {
    return log == logRows ? 0 : firstIndex(1);
  }
}
