package grotto.backend.cpu.field;

import java.util.Arrays;

/** The methods of {@link Kernels}, which the JIT compiles one by one. */
enum Operation {
  MULTIPLY(18),
  MULTIPLY_SUM(18),
  DOT(19),
  BUTTERFLIES(19),
  COMBINE(20),
  UNPACK(20),
  PACK(20);

  private static final int[] ADDRESSES = new int[12];

  /** A unit and a general twiddle, since the JIT omits a branch that was never taken. */
  private static final double[] TWIDDLES = Arrays.copyOf(new double[] {Kernels.UNIT_TWIDDLE}, 128);

  /** The scalar kernel takes as long for this many blocks as the vector one takes to compile. */
  final long breakEvenBlockCount;

  Operation(int logBreakEvenBlockCount) {
    breakEvenBlockCount = 1L << logBreakEvenBlockCount;
  }

  @SuppressWarnings("EnumOrdinal") // For tables built from values().
  int index() {
    return ordinal();
  }

  /** Runs this operation on arrays of zeros, of at least 2·{@code blocks} blocks. */
  void invoke(Kernels kernels, double[] m, long[] words, int blocks) {
    switch (this) {
      case MULTIPLY -> kernels.multiply(m, 0, 0, 0, 0, blocks);
      case MULTIPLY_SUM -> kernels.multiplySum(m, 0, 0, 0, 1, 0, 0, blocks);
      case DOT -> kernels.dot(m, 0, ADDRESSES, m, blocks);
      case BUTTERFLIES -> kernels.butterflies(m, 0, 1, TWIDDLES, 0, -1, blocks);
      case COMBINE -> kernels.combine(m, 0, 0, 1, 0, 1, 0, blocks);
      case UNPACK -> kernels.unpack(m, 0, words, 0, 0, m, blocks);
      case PACK -> kernels.pack(m, 0, words, 0, 0, blocks);
    }
  }
}
