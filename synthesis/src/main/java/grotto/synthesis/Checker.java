package grotto.synthesis;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import grotto.api.r1cs.Witness;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Finds the constraints that a witness does not satisfy, in a recorded shape or one from a file.
 */
public final class Checker {
  private static final int ROWS_PER_TASK = 1 << 13;

  // The slots of a task's scratch space; the first three hold a row's sides.
  private static final int A = 0;
  private static final int B = 1;
  private static final int C = 2;
  private static final int TEMPORARY = 3;

  /**
   * A row whose sides do not satisfy {@code a * b = c}.
   *
   * @param wires the wires that the row has terms of, in ascending order
   */
  public record Violation(long row, Element a, Element b, Element c, List<Long> wires) {
    /** Omits the values, which may be secret. */
    @Override
    public String toString() {
      return "Violation[row=" + row + ", wires=" + wires + "]";
    }
  }

  private final Witness witness;
  private final PrimeField field;
  private final int width;
  private final long[] coefficients;
  private final int limit;
  private final NavigableMap<Long, Violation> firstViolations = new TreeMap<>();

  /** Rows after this one cannot be among the first {@link #limit}. */
  private volatile long lastCandidateRow = Long.MAX_VALUE;

  private Checker(Shape shape, Witness witness, int limit) {
    this.witness = witness;
    this.limit = limit;
    field = shape.curve().fr();
    width = field.limbCount();
    coefficients = new long[shape.coefficientCount() * width];
    for (int i = 0; i < shape.coefficientCount(); i++) {
      shape.coefficient(i).copyTo(coefficients, i * width);
    }
  }

  /**
   * Returns the first {@code limit} violations in row order; none if the witness satisfies the
   * shape.
   *
   * @param shape a shape that has its C matrix
   */
  public static List<Violation> violations(Shape shape, Witness witness, int limit) {
    checkArgument(limit > 0, "limit must be positive: %s", limit);
    checkArgument(shape.hasC(), "shape has no C matrix, so its rows cannot be checked");
    checkArgument(
        shape.curve() == witness.curve() && shape.wireCount() == witness.size(),
        "witness has %s wires on %s, expected %s on %s",
        witness.size(),
        witness.curve(),
        shape.wireCount(),
        shape.curve());
    Checker checker = new Checker(shape, witness, limit);
    for (Block block : shape.blocks()) {
      long rows = (long) block.rows() * block.instances().size();
      Parallel.forRanges(rows, ROWS_PER_TASK, (from, to) -> checker.check(block, from, to));
    }
    return List.copyOf(checker.firstViolations.values());
  }

  /** Checks a range of a block's rows, counted across its instances. */
  private void check(Block block, long from, long to) {
    long[] slots = new long[(TEMPORARY + 1) * width];
    for (long index = from; index < to; index++) {
      Instance instance = block.instances().get((int) (index / block.rows()));
      int row = (int) (index % block.rows());
      if (instance.firstRow() + row > lastCandidateRow) {
        continue;
      }
      evaluate(block.a(), row, instance, slots, A * width);
      evaluate(block.b(), row, instance, slots, B * width);
      evaluate(block.matrix(MatrixId.C), row, instance, slots, C * width);
      field.multiply(slots, TEMPORARY * width, slots, A * width, slots, B * width);
      if (!Arrays.equals(
          slots, C * width, TEMPORARY * width, slots, TEMPORARY * width, slots.length)) {
        report(
            new Violation(
                instance.firstRow() + row,
                field.element(slots, A * width),
                field.element(slots, B * width),
                field.element(slots, C * width),
                listWires(block, row, instance)));
      }
    }
  }

  private void evaluate(SparseMatrix matrix, int row, Instance instance, long[] slots, int sum) {
    int value = TEMPORARY * width;
    Arrays.fill(slots, sum, sum + width, 0);
    for (long term = matrix.start(row), end = matrix.start(row + 1); term < end; term++) {
      long wire = instance.wire(matrix.column(term));
      int coefficient = matrix.coefficient(term) * width;
      if (witness.fieldWireMask().get(wire)) {
        field.read(
            slots, value, witness.values(), witness.fieldWireMask().rank(wire) * SCALAR_BYTES);
        if (coefficient != Shape.ONE) {
          field.multiply(slots, value, slots, value, coefficients, coefficient);
        }
        field.add(slots, sum, slots, sum, slots, value);
      } else if (witness.booleanValues().get(wire)) {
        field.add(slots, sum, slots, sum, coefficients, coefficient);
      }
    }
  }

  private synchronized void report(Violation violation) {
    firstViolations.put(violation.row, violation);
    if (firstViolations.size() > limit) {
      firstViolations.pollLastEntry();
    }
    if (firstViolations.size() == limit) {
      lastCandidateRow = firstViolations.lastKey();
    }
  }

  private static List<Long> listWires(Block block, int row, Instance instance) {
    return Arrays.stream(MatrixId.values())
        .map(block::matrix)
        .flatMapToLong(
            matrix ->
                LongStream.range(matrix.start(row), matrix.start(row + 1))
                    .map(term -> instance.wire(matrix.column(term))))
        .sorted()
        .distinct()
        .boxed()
        .toList();
  }
}
