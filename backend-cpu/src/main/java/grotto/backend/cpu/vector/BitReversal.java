package grotto.backend.cpu.vector;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.backend.cpu.field.TransposeBuffer.WORD;

import java.lang.foreign.MemorySegment;

/**
 * One thread's memory for putting scalars in bit-reversed order. The indices that share their
 * middle bits form a square of runs, which swaps with one other square; so memory moves in runs.
 */
final class BitReversal {
  private static final int MAX_LOG_SIDE = 4;
  private static final int WORDS = SCALAR_BYTES / Long.BYTES;

  private final long[] square = new long[WORDS << (2 * MAX_LOG_SIDE)];
  private final long[] mirrorSquare = square.clone();
  private final long[] run = new long[WORDS << MAX_LOG_SIDE];

  /** Returns the number of squares in 2^log scalars. */
  static long squareCount(int log) {
    return 1L << (log - 2 * logSide(log));
  }

  private static int logSide(int log) {
    return Math.min(MAX_LOG_SIDE, log / 2);
  }

  /** Swaps a square with its mirror image, if it is the lower of the two. */
  void swap(MemorySegment scalars, int log, long number) {
    long first = number << logSide(log);
    long mirror = Long.reverse(first) >>> -log;
    if (first <= mirror) {
      read(scalars, log, first, square);
      read(scalars, log, mirror, mirrorSquare);
      write(scalars, log, mirror, square);
      write(scalars, log, first, mirrorSquare);
    }
  }

  private static void read(MemorySegment scalars, int log, long first, long[] out) {
    int logSide = logSide(log);
    for (int row = 0; row < 1 << logSide; row++) {
      long offset = (first + ((long) row << (log - logSide))) * SCALAR_BYTES;
      int index = (Integer.reverse(row) >>> -logSide) * (WORDS << logSide);
      MemorySegment.copy(scalars, WORD, offset, out, index, WORDS << logSide);
    }
  }

  private void write(MemorySegment scalars, int log, long first, long[] in) {
    int logSide = logSide(log);
    for (int row = 0; row < 1 << logSide; row++) {
      int from = (Integer.reverse(row) >>> -logSide) * WORDS;
      for (int to = 0; to < WORDS << logSide; to += WORDS, from += WORDS << logSide) {
        System.arraycopy(in, from, run, to, WORDS);
      }
      long offset = (first + ((long) row << (log - logSide))) * SCALAR_BYTES;
      MemorySegment.copy(run, 0, scalars, WORD, offset, WORDS << logSide);
    }
  }
}
