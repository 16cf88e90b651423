package grotto.synthesis;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Collects consecutive rows of one matrix on the heap. Reusable after {@link #drain}. */
final class MatrixBuilder {
  private int[] rowStarts = new int[16];
  private int[] terms = new int[16];
  private int rows;
  private int termCount;

  void add(int column, int coefficient) {
    if (2 * termCount == terms.length) {
      terms = Arrays.copyOf(terms, 2 * terms.length);
    }
    terms[2 * termCount] = column;
    terms[2 * termCount + 1] = coefficient;
    termCount++;
  }

  void endRow() {
    if (++rows == rowStarts.length) {
      rowStarts = Arrays.copyOf(rowStarts, 2 * rows);
    }
    rowStarts[rows] = termCount;
  }

  int rowCount() {
    return rows;
  }

  int termCount() {
    return termCount;
  }

  /** Moves the rows off-heap, into memory that the garbage collector frees. */
  SparseMatrix drain() {
    SparseMatrix matrix = new SparseMatrix(copy(rowStarts, rows + 1), copy(terms, 2 * termCount));
    rows = 0;
    termCount = 0;
    return matrix;
  }

  private static MemorySegment copy(int[] values, int count) {
    MemorySegment copy = Arena.ofAuto().allocate((long) count * Integer.BYTES, Long.BYTES);
    MemorySegment.copy(values, 0, copy, JAVA_INT, 0, count);
    return copy;
  }
}
