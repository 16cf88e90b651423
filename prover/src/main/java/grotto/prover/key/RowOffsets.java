package grotto.prover.key;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.primitives.Ints;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The constant terms of matrix A or B, which a prepared key moves into its L points. A row such as
 * (1 - x)·x = 0 is then zero on both sides for x = 0, and so is its H scalar. The offsets depend on
 * the shape alone: any taken from a witness would leak it through the file.
 */
public final class RowOffsets {
  /**
   * Offsets cost two more transforms when preparing, so they must apply to this part of the rows.
   */
  private static final int MIN_ROW_SHARE_DIVISOR = 32;

  private RowOffsets() {}

  /** Returns the matrix whose offsets zero the most rows, if enough rows can gain. */
  public static Optional<MatrixId> selectMatrix(Shape shape) {
    return Stream.of(MatrixId.A, MatrixId.B)
        .map(matrix -> Map.entry(matrix, countCandidateRows(shape, matrix)))
        .max(Comparator.comparingLong(Map.Entry::getValue))
        .filter(best -> best.getValue() > shape.rows() / MIN_ROW_SHARE_DIVISOR)
        .map(Map.Entry::getKey);
  }

  /** Returns {@code shape} without the terms of wire 0 in {@code matrix}, and without C. */
  public static Shape remove(Shape shape, MatrixId matrix) {
    List<Block> blocks = new ArrayList<>();
    for (Block block : shape.blocks()) {
      groupByConstantColumns(block)
          .forEach(
              (columns, instances) -> {
                SparseMatrix reduced = removeColumns(block.matrix(matrix), Ints.toArray(columns));
                blocks.add(
                    matrix == MatrixId.A
                        ? new Block(reduced, block.b(), null, instances)
                        : new Block(block.a(), reduced, null, instances));
              });
    }
    return new Shape(
        shape.curve(),
        shape.rows(),
        shape.inputCount(),
        shape.fieldWireMask(),
        shape.coefficients(),
        blocks);
  }

  /** Returns B for A, and A for B: the factor that multiplies the offsets. */
  public static MatrixId oppositeOf(MatrixId matrix) {
    return matrix == MatrixId.A ? MatrixId.B : MatrixId.A;
  }

  /** Counts the rows that have ±1 plus variables in {@code matrix}, and only variables opposite. */
  private static long countCandidateRows(Shape shape, MatrixId matrix) {
    long count = 0;
    for (Block block : shape.blocks()) {
      SparseMatrix own = block.matrix(matrix);
      SparseMatrix other = block.matrix(oppositeOf(matrix));
      for (var group : groupByConstantColumns(block).entrySet()) {
        int[] columns = Ints.toArray(group.getKey());
        long rowCount =
            IntStream.range(0, block.rows())
                .filter(row -> isCandidate(own, other, row, columns))
                .count();
        count += rowCount * group.getValue().size();
      }
    }
    return count;
  }

  private static boolean isCandidate(SparseMatrix own, SparseMatrix other, int row, int[] columns) {
    long constant = findTerm(own, row, columns);
    return constant >= 0
        && own.coefficient(constant) <= Shape.MINUS_ONE
        && own.start(row + 1) - own.start(row) > 1
        && findTerm(other, row, columns) < 0;
  }

  private static long findTerm(SparseMatrix matrix, int row, int[] columns) {
    for (long term = matrix.start(row), end = matrix.start(row + 1); term < end; term++) {
      if (Ints.contains(columns, matrix.column(term))) {
        return term;
      }
    }
    return -1;
  }

  /** Instances of one block may import wire 0 through different columns. */
  private static Map<Set<Integer>, List<Instance>> groupByConstantColumns(Block block) {
    return block.instances().stream()
        .collect(groupingBy(RowOffsets::findConstantColumns, LinkedHashMap::new, toList()));
  }

  private static Set<Integer> findConstantColumns(Instance instance) {
    return IntStream.rangeClosed(-instance.imports().length, 0)
        .filter(column -> instance.wire(column) == 0)
        .boxed()
        .collect(Collectors.toSet());
  }

  private static SparseMatrix removeColumns(SparseMatrix matrix, int[] columns) {
    if (columns.length == 0) {
      return matrix;
    }
    Arena memory = Arena.ofAuto();
    MemorySegment starts = memory.allocate(JAVA_INT, matrix.rows() + 1L);
    MemorySegment terms = memory.allocate(JAVA_INT, 2 * matrix.termCount());
    long kept = 0;
    for (int row = 0; row < matrix.rows(); row++) {
      kept = copyRow(matrix, row, columns, terms, kept);
      starts.setAtIndex(JAVA_INT, row + 1L, (int) kept);
    }
    return new SparseMatrix(starts, terms.asSlice(0, 2 * kept * Integer.BYTES));
  }

  private static long copyRow(
      SparseMatrix matrix, int row, int[] removedColumns, MemorySegment terms, long firstTerm) {
    long kept = firstTerm;
    for (long term = matrix.start(row), end = matrix.start(row + 1); term < end; term++) {
      if (!Ints.contains(removedColumns, matrix.column(term))) {
        terms.setAtIndex(JAVA_INT, 2 * kept, matrix.column(term));
        terms.setAtIndex(JAVA_INT, 2 * kept++ + 1, matrix.coefficient(term));
      }
    }
    return kept;
  }
}
