package grotto.api.r1cs;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;

/**
 * One matrix of a {@link Block}, in compressed rows of native-order ints, off-heap. A row may name
 * a column twice; the terms add up.
 *
 * @param rowStarts for each row, and once more at the end, the number of terms before it
 * @param terms for each term, its column and then its index in the shape's coefficients
 */
public record SparseMatrix(MemorySegment rowStarts, MemorySegment terms) {
  /** Returns the number of rows. */
  public int rows() {
    return (int) (rowStarts.byteSize() / Integer.BYTES - 1);
  }

  /** Returns the number of terms in all rows. */
  public long termCount() {
    return start(rows());
  }

  /** Returns the first term of a row; its terms end where the next row starts. */
  public long start(int row) {
    return Integer.toUnsignedLong(rowStarts.getAtIndex(JAVA_INT, row));
  }

  /** Returns a term's column, which {@link Instance#wire} turns into a wire. */
  public int column(long term) {
    return terms.getAtIndex(JAVA_INT, 2 * term);
  }

  /** Returns a term's index in {@link Shape#coefficients}. */
  public int coefficient(long term) {
    return terms.getAtIndex(JAVA_INT, 2 * term + 1);
  }
}
