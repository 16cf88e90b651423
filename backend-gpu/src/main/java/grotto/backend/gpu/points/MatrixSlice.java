package grotto.backend.gpu.points;

import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive terms of one instance of a block, and the rows that hold them. The first and last row
 * may have further terms outside the slice.
 *
 * @param rowOffset the number of rows in the earlier slices of its batch
 */
record MatrixSlice(
    SparseMatrix matrix,
    Instance instance,
    int firstRow,
    int rowCount,
    long firstTerm,
    int termCount,
    int rowOffset) {
  /** Partitions a matrix into batches of at most {@code capacity} rows and as many terms. */
  static List<List<MatrixSlice>> partition(Shape shape, MatrixId id, int capacity) {
    List<List<MatrixSlice>> batches = new ArrayList<>();
    int batchRows = capacity;
    int batchTerms = capacity;
    for (Block block : shape.blocks()) {
      SparseMatrix matrix = block.matrix(id);
      for (Instance instance : block.instances()) {
        for (long term = 0; term < matrix.termCount(); ) {
          if (batchRows == capacity || batchTerms == capacity) {
            batches.add(new ArrayList<>());
            batchRows = 0;
            batchTerms = 0;
          }
          int firstRow = findRow(matrix, term);
          int rowLimit = firstRow + Math.min(matrix.rows() - firstRow, capacity - batchRows);
          int termCount = (int) Math.min(matrix.start(rowLimit) - term, capacity - batchTerms);
          int rowCount = findRow(matrix, term + termCount - 1) + 1 - firstRow;
          batches
              .getLast()
              .add(
                  new MatrixSlice(
                      matrix, instance, firstRow, rowCount, term, termCount, batchRows));
          batchRows += rowCount;
          batchTerms += termCount;
          term += termCount;
        }
      }
    }
    return batches;
  }

  /** Returns the row that holds {@code term}. */
  private static int findRow(SparseMatrix matrix, long term) {
    int low = 0;
    int high = matrix.rows();
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (matrix.start(middle) <= term) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
