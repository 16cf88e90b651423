package grotto.backend.cpu.vector;

import grotto.api.field.Element;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.LimbRepresentation;

/** What a {@link Pass} multiplies row r of each column by: start·ratio^r. */
record Multipliers(ByColumn start, ByColumn ratio) {
  /** The value first·base^reverse(b) for each column of polynomial number b. */
  static final class ByColumn {
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(Batches.LANES);

    private final double[] firstColumns;

    /** The factor that each higher bit of a column's number contributes; empty if it is 1. */
    private final double[][] factorOfBit;

    /** Covers 2^logCount polynomials of 2^logStride columns. */
    ByColumn(
        LimbRepresentation representation,
        Element first,
        Element base,
        int logCount,
        int logStride) {
      Element one = base.field().one();
      Element[] factors = new Element[Math.max(LANE_BITS, logCount + logStride)];
      factorOfBit = new double[factors.length][];
      for (int bit = factors.length - 1; bit >= 0; bit--) {
        boolean counts = bit >= logStride && bit < logStride + logCount;
        factors[bit] = counts ? base : one;
        factorOfBit[bit] = factors[bit].equals(one) ? new double[0] : representation.factor(base);
        base = counts ? base.square() : base;
      }
      firstColumns =
          representation.factors(
              lane -> {
                Element product = first;
                for (; lane != 0; lane &= lane - 1) {
                  product = product.multiply(factors[Integer.numberOfTrailingZeros(lane)]);
                }
                return product;
              });
    }

    /** Sets a block to the values of a tile's columns, and clobbers the block {@code temporary}. */
    void put(Batches batches, int out, long tile, int temporary) {
      batches.put(out, firstColumns);
      for (long bits = tile << LANE_BITS; bits != 0; bits &= bits - 1) {
        double[] factor = factorOfBit[Long.numberOfTrailingZeros(bits)];
        if (factor.length > 0) {
          batches.put(temporary, factor);
          batches.multiply(out, out, temporary, 1);
        }
      }
    }
  }
}
