package grotto.backend.cpu.vector;

import static grotto.backend.cpu.field.Batches.LANES;

import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.TransposeBuffer;
import grotto.backend.cpu.field.Twiddles;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Transforms eight columns of a {@link Pass} in the cache: a lane is a column, a block a row. */
final class Tile {
  /** The rows fit the L2 cache, and the stages stay within the bounds of unreduced butterflies. */
  static final int MAX_LOG_ROWS = 11;

  /** Up to 2^LOG_LEAF_ROWS rows fit the L1 cache, so they are transformed stage by stage. */
  private static final int LOG_LEAF_ROWS = 6;

  private final Batches batches;
  private final TransposeBuffer transposer;
  private final int rows;
  private final int factors;
  private final int ratio;
  private final int temporary;

  Tile(Arithmetic arithmetic) {
    batches = new Batches(arithmetic);
    transposer = new TransposeBuffer(batches, 1, TransposeBuffer.RUN_BLOCKS * LANES);
    factors = batches.reserve(TransposeBuffer.RUN_BLOCKS);
    ratio = batches.reserve(1);
    temporary = batches.reserve(1);
    rows = batches.reserve(1 << MAX_LOG_ROWS);
  }

  void transform(MemorySegment vector, Pass pass, long tile) {
    int height = 1 << pass.logRows();
    int blocks = Math.min(TransposeBuffer.RUN_BLOCKS, height);
    long top = pass.firstIndex(tile * LANES);
    long stride = 1L << pass.logStride();
    Pass.Step split = pass.split();
    Pass.Step merge = pass.merge();
    for (int row = 0; row < height; row += blocks) {
      transposer.read(vector, top + row * stride, pass.columnStep(), stride, blocks);
      transposer.unpack(batches.block(rows, row), 0, blocks);
      multiply(split, tile, row, blocks);
    }
    if (split != null) {
      split(split.twiddles(), rows, pass.logRows(), 1);
    }
    if (merge != null) {
      if (split != null) {
        batches.reduce(rows, height);
      }
      if (pass.multipliesByIndex()) {
        multiplyByIndex(pass, top, blocks);
      }
      merge(merge.twiddles(), rows, pass.logRows());
    }
    for (int row = 0; row < height; row += blocks) {
      multiply(merge, tile, row, blocks);
      batches.reduce(batches.block(rows, row), blocks);
      transposer.pack(batches.block(rows, row), 0, 0, blocks);
      transposer.write(vector, top + row * stride, pass.columnStep(), stride, blocks);
    }
  }

  /** The coefficients are in bit-reversed order, starting at the position {@code top}. */
  private void multiplyByIndex(Pass pass, long top, int blocks) {
    long columnStep = pass.columnStep();
    batches.clear(factors, blocks);
    for (int row = 0; row < 1 << pass.logRows(); row += blocks) {
      for (int i = 0; i < blocks * LANES; i++) {
        long position = top + i % LANES * columnStep + row + i / LANES;
        batches.setLowestLimb(factors, i, Long.reverse(position) >>> -pass.log());
      }
      batches.multiply(batches.block(rows, row), batches.block(rows, row), factors, blocks);
    }
  }

  /** Applies a step's multipliers to some rows, which follow those of the last call. */
  private void multiply(Pass.@Nullable Step step, long tile, int row, int blocks) {
    Multipliers multipliers = step == null ? null : step.multipliers();
    if (multipliers == null) {
      return;
    }
    if (row == 0) {
      multipliers.start().put(batches, factors, tile, temporary);
      multipliers.ratio().put(batches, ratio, tile, temporary);
      batches.fillGeometricProgression(factors, ratio, blocks);
    } else {
      batches.scale(factors, factors, ratio, blocks);
    }
    batches.multiply(batches.block(rows, row), batches.block(rows, row), factors, blocks);
  }

  /** Does the remaining stages of 2^log rows, whose first stage has the given twiddle. */
  private void split(Twiddles twiddles, int data, int log, int twiddle) {
    if (log > LOG_LEAF_ROWS) {
      batches.butterflies(data, log - 1, twiddles, twiddle, 1 << (log - 1));
      split(twiddles, data, log - 1, 2 * twiddle);
      split(twiddles, batches.block(data, 1 << (log - 1)), log - 1, 2 * twiddle + 1);
    } else {
      for (int level = 0; level < log; level++) {
        batches.butterflies(data, log - 1 - level, twiddles, twiddle << level, 1 << (log - 1));
      }
    }
  }

  /** Does the first stages, those within 2^log rows. */
  private void merge(Twiddles twiddles, int data, int log) {
    if (log > LOG_LEAF_ROWS) {
      merge(twiddles, data, log - 1);
      merge(twiddles, batches.block(data, 1 << (log - 1)), log - 1);
    }
    for (int level = log > LOG_LEAF_ROWS ? log - 1 : 0; level < log; level++) {
      batches.butterflies(data, level, twiddles, 1 << level, 1 << (log - 1));
    }
  }
}
