package grotto.backend.cpu.vector;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.backend.cpu.field.Batches.LANES;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import grotto.api.r1cs.Witness;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.TransposeBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Evaluates one matrix on a chunk of rows at a time. A boolean term with the coefficient ±1 is
 * summed as an integer. Any other term is a coefficient if its wire is a set bit, a value if its
 * coefficient is ±1, and otherwise a product; each kind is queued until it fills a batch.
 */
final class RowEvaluator {
  /** A row is reduced after this many terms, each below 2·p and with limbs below 2^44. */
  private static final int MAX_UNREDUCED = 100;

  private static final int TERM_BUFFER_SIZE = 1024;

  private final ScalarScratch scratch;
  private final Batches batches;
  private final int sums;
  private final int[] unreduced = new int[ScalarScratch.SIZE];
  private final int[] rowStarts = new int[ScalarScratch.SIZE + 1];
  private final int[] terms = new int[2 * TERM_BUFFER_SIZE];

  /** For each row, the sum of its boolean terms whose coefficient is ±1. */
  private final long[] unitSums = new long[ScalarScratch.SIZE];

  private final Queue coefficients;
  private final Queue values;
  private final Queue products;
  private final TransposeBuffer factors;

  /** A witness, with copies of its masks on the heap. Threads share it. */
  static final class Wires {
    private final Witness witness;
    private final long[] fieldWires;
    private final long[] booleanValues;

    Wires(Witness witness) {
      this.witness = witness;
      fieldWires = witness.fieldWireMask().words().toArray(JAVA_LONG);
      booleanValues = witness.booleanValues().words().toArray(JAVA_LONG);
    }
  }

  private final class Queue {
    final TransposeBuffer transposer = new TransposeBuffer(batches, 1, ScalarScratch.SIZE);
    final int[] rows = new int[ScalarScratch.SIZE];
    int size;

    /** Adds the scalar at an index, and returns whether the queue is now full. */
    boolean add(int row, long index, int sign) {
      rows[size] = row;
      transposer.offsets[size] = index * SCALAR_BYTES;
      transposer.signs[size] = sign;
      return ++size == ScalarScratch.SIZE;
    }

    void load(MemorySegment scalars) {
      transposer.gather(scalars, size);
      transposer.unpackSigned(scratch.first, 0, Batches.blocksFor(size));
    }
  }

  RowEvaluator(Arithmetic arithmetic) {
    scratch = new ScalarScratch(arithmetic);
    batches = scratch.batches;
    sums = batches.reserve(ScalarScratch.BLOCKS);
    batches.put(
        scratch.firstFactor,
        batches.representation().factor(batches.representation().montgomery()));
    coefficients = new Queue();
    values = new Queue();
    products = new Queue();
    factors = new TransposeBuffer(batches, 1, ScalarScratch.SIZE);
  }

  /** Writes the rows from {@code from} up to, but not including, {@code to}. */
  void evaluate(
      HostMatrices rows, MatrixId matrixId, Wires wires, long from, long to, MemorySegment out) {
    Witness witness = wires.witness;
    MemorySegment dictionary = rows.shape().coefficients();
    coefficients.size = 0;
    values.size = 0;
    products.size = 0;
    for (long first = from; first < to; first += ScalarScratch.SIZE) {
      int count = (int) Math.min(ScalarScratch.SIZE, to - first);
      batches.clear(sums, ScalarScratch.BLOCKS);
      Arrays.fill(unreduced, 0);
      Arrays.fill(unitSums, 0);
      for (HostMatrices.Run run : rows.findRuns(first, first + count)) {
        queueRows(run.block().matrix(matrixId), run.instance(), first, count, wires, dictionary);
      }
      addScalars(coefficients, dictionary);
      addScalars(values, witness.values());
      addProducts(witness.values(), dictionary);
      batches.addToLowestLimbs(sums, unitSums, count);
      scratch.store(out, first, sums, count);
    }
  }

  /** Reads the matrix through heap arrays: until C2 compiles it, a segment access takes 20 ns. */
  private void queueRows(
      SparseMatrix matrix,
      Instance instance,
      long first,
      int count,
      Wires wires,
      MemorySegment dictionary) {
    long shift = first - instance.firstRow();
    int firstRow = (int) Math.max(0, -shift);
    int endRow = (int) Math.min(count, matrix.rows() - shift);
    if (firstRow >= endRow) {
      return;
    }
    MemorySegment.copy(
        matrix.rowStarts(),
        JAVA_INT,
        (shift + firstRow) * Integer.BYTES,
        rowStarts,
        firstRow,
        endRow - firstRow + 1);
    long term = Integer.toUnsignedLong(rowStarts[firstRow]);
    long endTerm = Integer.toUnsignedLong(rowStarts[endRow]);
    for (int row = firstRow; term < endTerm; term += TERM_BUFFER_SIZE) {
      int termCount = (int) Math.min(TERM_BUFFER_SIZE, endTerm - term);
      MemorySegment.copy(
          matrix.terms(), JAVA_INT, 2 * term * Integer.BYTES, terms, 0, 2 * termCount);
      row = queueTerms(row, (int) term, termCount, instance, wires, dictionary);
    }
  }

  /**
   * Queues the buffered terms, and returns the row of the last. Term indices wrap like rowStarts.
   */
  private int queueTerms(
      int row,
      int firstTerm,
      int termCount,
      Instance instance,
      Wires wires,
      MemorySegment dictionary) {
    Witness witness = wires.witness;
    long[] fieldWires = wires.fieldWires;
    long[] booleanValues = wires.booleanValues;
    for (int i = 0; i < termCount; i++) {
      while (rowStarts[row + 1] == firstTerm + i) {
        row++;
      }
      long wire = instance.wire(terms[2 * i]);
      int coefficient = terms[2 * i + 1];
      int sign = coefficient == Shape.ONE ? 1 : coefficient == Shape.MINUS_ONE ? -1 : 0;
      if ((fieldWires[(int) (wire >>> 6)] >>> wire & 1) == 0) {
        long bit = booleanValues[(int) (wire >>> 6)] >>> wire & 1;
        unitSums[row] += bit * sign;
        if (sign == 0 && bit != 0 && coefficients.add(row, coefficient, 1)) {
          addScalars(coefficients, dictionary);
        }
      } else if (sign != 0) {
        if (values.add(row, witness.fieldWireMask().rank(wire), sign)) {
          addScalars(values, witness.values());
        }
      } else {
        factors.offsets[products.size] = (long) coefficient * SCALAR_BYTES;
        if (products.add(row, witness.fieldWireMask().rank(wire), 1)) {
          addProducts(witness.values(), dictionary);
        }
      }
    }
    return row;
  }

  private void addScalars(Queue queue, MemorySegment scalars) {
    queue.load(scalars);
    addToRows(queue);
  }

  private void addProducts(MemorySegment fieldValues, MemorySegment dictionary) {
    int blocks = Batches.blocksFor(products.size);
    products.load(fieldValues);
    factors.gather(dictionary, products.size);
    factors.unpack(scratch.second, 0, blocks);
    batches.scale(scratch.second, scratch.second, scratch.firstFactor, blocks);
    batches.multiply(scratch.first, scratch.first, scratch.second, blocks);
    addToRows(products);
  }

  private void addToRows(Queue queue) {
    for (int i = 0; i < queue.size; i++) {
      int row = queue.rows[i];
      batches.addElement(sums, row, scratch.first, i);
      if (++unreduced[row] == MAX_UNREDUCED) {
        batches.reduce(batches.block(sums, row / LANES), 1);
        unreduced[row] = 0;
      }
    }
    queue.size = 0;
  }
}
