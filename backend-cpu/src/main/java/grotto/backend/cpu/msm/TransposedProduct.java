package grotto.backend.cpu.msm;

import static grotto.backend.cpu.msm.LinearCombiner.MAX_POINTS;
import static grotto.backend.cpu.msm.LinearCombiner.MAX_TERMS;

import grotto.api.curve.PointArray;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Adds the product of a transposed sparse matrix and a point vector, without building the
 * transpose. Rows are processed in rounds. Within a round, each task scans every term and keeps
 * those of the wires that it owns, so no two threads write one point.
 */
final class TransposedProduct {
  /** Wires are owned in stripes. Those of a row are usually close, so few tasks load its point. */
  private static final int LOG_STRIPE_WIRES = 8;

  private static final int TASKS_PER_THREAD = 2;

  /** The rows of one instance from {@code from} up to, but not including, {@code to}. */
  private record RowRange(SparseMatrix matrix, Instance instance, int from, int to) {}

  private final Workers workers;
  private final ObjectPool<MsmScratch> scratchPool;
  private final ObjectPool<TermBatch> batches = new ObjectPool<>(TermBatch::new);
  private final PointArray out;
  private final Shape shape;
  private final PointArray rowPoints;
  private final int taskCount;

  TransposedProduct(
      Workers workers,
      ObjectPool<MsmScratch> scratchPool,
      PointArray out,
      Shape shape,
      PointArray rowPoints) {
    this.workers = workers;
    this.scratchPool = scratchPool;
    this.out = out;
    this.shape = shape;
    this.rowPoints = rowPoints;
    taskCount = Integer.highestOneBit(TASKS_PER_THREAD * workers.threads());
  }

  void add(MatrixId id) {
    List<RowRange> round = new ArrayList<>();
    long termCount = 0;
    for (Block block : shape.blocks()) {
      SparseMatrix matrix = block.matrix(id);
      for (Instance instance : block.instances()) {
        for (int from = 0, to; from < block.rows(); from = to) {
          to = Math.min(block.rows(), from + MAX_POINTS / 8);
          round.add(new RowRange(matrix, instance, from, to));
          termCount += 1 + matrix.start(to) - matrix.start(from);
          if (termCount >= 2L * MAX_TERMS * taskCount) {
            runRound(round);
            round.clear();
            termCount = 0;
          }
        }
      }
    }
    runRound(round);
  }

  private void runRound(List<RowRange> round) {
    workers.forRanges(
        taskCount,
        1,
        (task, _) ->
            scratchPool.withInstance(
                scratch ->
                    batches.withInstance(
                        batch -> batch.run(scratch.pointVectors(out.group()), round, task))));
  }

  /** The terms that one task has collected, and the rows that they refer to. */
  private final class TermBatch {
    private final long[] rows = new long[MAX_POINTS];
    private final int[] termPoints = new int[MAX_TERMS];
    private final int[] termCoefficients = new int[MAX_TERMS];

    /** For each term, wire·MAX_TERMS + its index, so that sorting groups them by wire. */
    private final long[] termsByWire = new long[MAX_TERMS];

    private final long[] wires = new long[MAX_TERMS];
    private int rowCount;
    private int termCount;

    void run(PointVectorScratch scratch, List<RowRange> round, long task) {
      rowCount = 0;
      termCount = 0;
      for (RowRange range : round) {
        for (int row = range.from(); row < range.to(); row++) {
          collectRow(scratch, range.matrix(), range.instance(), row, task);
        }
      }
      flush(scratch);
    }

    private void collectRow(
        PointVectorScratch scratch, SparseMatrix matrix, Instance instance, int row, long task) {
      for (long term = matrix.start(row), end = matrix.start(row + 1); term < end; term++) {
        long wire = instance.wire(matrix.column(term));
        if (((wire >> LOG_STRIPE_WIRES) & (taskCount - 1)) != task) {
          continue;
        }
        if (termCount == MAX_TERMS || rowCount == MAX_POINTS) {
          flush(scratch);
        }
        if (rowCount == 0 || rows[rowCount - 1] != instance.firstRow() + row) {
          rows[rowCount++] = instance.firstRow() + row;
        }
        termPoints[termCount] = rowCount - 1;
        termCoefficients[termCount] = matrix.coefficient(term);
        termsByWire[termCount] = wire * MAX_TERMS + termCount;
        termCount++;
      }
    }

    private void flush(PointVectorScratch scratch) {
      if (termCount == 0) {
        return;
      }
      Arrays.sort(termsByWire, 0, termCount);
      int wireCount = 0;
      for (int i = 0; i < termCount; i++) {
        long wire = termsByWire[i] / MAX_TERMS;
        if (wireCount == 0 || wires[wireCount - 1] != wire) {
          wires[wireCount++] = wire;
        }
      }
      LinearCombiner combiner = scratch.combiner;
      scratch.load(rowPoints, i -> rows[i], rowCount, combiner.reset(rowCount, wireCount), 0);
      for (int i = 0, key = 0; i < termCount; i++) {
        int term = (int) (termsByWire[i] % MAX_TERMS);
        key += wires[key] == termsByWire[i] / MAX_TERMS ? 0 : 1;
        combiner.addTerm(key, termPoints[term], shape.coefficients(), termCoefficients[term]);
      }
      PointBuffer operands = scratch.reserveOperands(wireCount);
      combiner.computeInto(operands);
      scratch.load(out, i -> wires[i], wireCount, operands, wireCount);
      scratch.store(scratch.addPairs(wireCount, false), 0, wireCount, out, i -> wires[i]);
      rowCount = 0;
      termCount = 0;
    }
  }
}
