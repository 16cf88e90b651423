package grotto.prover.setup;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Evaluates each wire's polynomial in one matrix at τ: the sum of coefficient·L[row](τ) over the
 * wire's terms. Threads divide the rows. Nearby rows use nearby wires, so each thread sums in a
 * small cache, and takes a lock only to add an evicted sum to the total.
 */
final class WirePolynomials {
  private static final int ROWS_PER_TASK = 1 << 15;
  private static final int CACHED_WIRES = 1 << 13;
  private static final int LOCKS = 1 << 12;

  private final Shape shape;
  private final PrimeField field;
  private final int limbCount;
  private final MemorySegment lagrange;
  private final long[] coefficients;
  private final Object[] locks = new Object[LOCKS];

  /** Takes the canonical L[row](τ) of every row. */
  WirePolynomials(Shape shape, MemorySegment lagrange) {
    this.shape = shape;
    this.lagrange = lagrange;
    field = shape.curve().fr();
    limbCount = field.limbCount();
    coefficients = new long[shape.coefficientCount() * limbCount];
    for (int i = 0; i < shape.coefficientCount(); i++) {
      field.read(coefficients, i * limbCount, shape.coefficients(), (long) i * SCALAR_BYTES);
    }
    Arrays.setAll(locks, _ -> new Object());
  }

  /** Adds a matrix's values to {@code totals}, which has a canonical scalar for each wire. */
  void addTo(MemorySegment totals, MatrixId matrixId) {
    for (Block block : shape.blocks()) {
      Parallel.forRanges(
          (long) block.rows() * block.instances().size(),
          ROWS_PER_TASK,
          (from, to) -> new Cache(totals).sum(block, block.matrix(matrixId), from, to));
    }
  }

  private final class Cache {
    private final MemorySegment totals;
    private final long[] wires = new long[CACHED_WIRES];
    private final long[] sums = new long[CACHED_WIRES * limbCount];
    private final long[] basis = new long[limbCount];
    private final long[] temporary = new long[limbCount];

    Cache(MemorySegment totals) {
      this.totals = totals;
    }

    /** Sums a range of a block's rows, counted across its instances. */
    void sum(Block block, SparseMatrix matrix, long from, long to) {
      for (long index = from; index < to; index++) {
        Instance instance = block.instances().get((int) (index / block.rows()));
        addRow(matrix, instance, (int) (index % block.rows()));
      }
      for (int entry = 0; entry < CACHED_WIRES; entry++) {
        evict(entry);
      }
    }

    private void addRow(SparseMatrix matrix, Instance instance, int row) {
      long end = matrix.start(row + 1);
      long term = matrix.start(row);
      if (term < end) {
        field.read(basis, 0, lagrange, (instance.firstRow() + row) * SCALAR_BYTES);
      }
      for (; term < end; term++) {
        int sum = claimEntry(instance.wire(matrix.column(term))) * limbCount;
        int coefficient = matrix.coefficient(term);
        if (coefficient == Shape.ONE) {
          field.add(sums, sum, sums, sum, basis, 0);
        } else if (coefficient == Shape.MINUS_ONE) {
          field.subtract(sums, sum, sums, sum, basis, 0);
        } else {
          field.multiply(temporary, 0, basis, 0, coefficients, coefficient * limbCount);
          field.add(sums, sum, sums, sum, temporary, 0);
        }
      }
    }

    private int claimEntry(long wire) {
      int entry = (int) wire & (CACHED_WIRES - 1);
      if (wires[entry] != wire) {
        evict(entry);
        wires[entry] = wire;
      }
      return entry;
    }

    private void evict(int entry) {
      int sum = entry * limbCount;
      if (field.isZero(sums, sum)) {
        return;
      }
      long offset = wires[entry] * SCALAR_BYTES;
      synchronized (locks[(int) (wires[entry] >>> 8) & (LOCKS - 1)]) {
        field.read(temporary, 0, totals, offset);
        field.add(temporary, 0, temporary, 0, sums, sum);
        field.write(totals, offset, temporary, 0);
      }
      Arrays.fill(sums, sum, sum + limbCount, 0);
    }
  }
}
