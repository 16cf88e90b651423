package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;

import grotto.api.curve.InvalidPointException;
import grotto.api.curve.PointArray;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import grotto.prover.format.internal.InputFiles;
import java.lang.foreign.Arena;
import java.util.function.ObjLongConsumer;

/** The points τ^k·Z(τ) = τ^(n+k) - τ^k of G1, for the domain of size n. */
final class VanishingBasis {
  private static final int POINTS_PER_TASK = 1 << 12;

  private VanishingBasis() {}

  /** Passes the first {@code count} points to {@code consumer} in chunks, with each first index. */
  static void forEachChunk(
      WorkContext context,
      PtauFile ptau,
      long domainSize,
      long count,
      PointArray.Layout layout,
      ObjLongConsumer<PointArray> consumer) {
    PointSection powers = ptau.getPowers(PtauFile.Series.TAU_G1);
    try (Arena arena = Arena.ofShared()) {
      PointArray negatedBuffer = context.allocateChunk(ptau.curve.g1(), MONTGOMERY, count, arena);
      PointArray resultBuffer = context.allocateChunk(ptau.curve.g1(), layout, count, arena);
      for (long first = 0; first < count; first += context.chunkSize()) {
        long size = Math.min(context.chunkSize(), count - first);
        PointArray negated = negatedBuffer.slice(0, size);
        PointArray result = resultBuffer.slice(0, size);
        PointSection high = powers.slice(domainSize + first, size);
        PointSection low = powers.slice(first, size);
        try {
          negate(negated, low.points());
          context.device().pointVectors().add(result, high.points(), negated);
        } catch (InvalidPointException e) {
          throw powers.diagnose(e);
        }
        InputFiles.releasePages(low.points().bytes());
        InputFiles.releasePages(high.points().bytes());
        consumer.accept(result, first);
      }
    }
  }

  /** Negation commutes with the Montgomery factor, so y is negated as stored. */
  private static void negate(PointArray out, PointArray points) {
    PrimeField fq = points.group().curve().fq();
    int stride = points.group().pointBytes();
    Parallel.forRanges(
        points.size(),
        POINTS_PER_TASK,
        (from, to) -> {
          out.slice(from, to - from).bytes().copyFrom(points.slice(from, to - from).bytes());
          long[] zero = new long[fq.limbCount()];
          long[] y = new long[fq.limbCount()];
          for (long index = from; index < to; index++) {
            long offset = index * stride + fq.byteLength();
            if (!fq.read(y, 0, out.bytes(), offset)) {
              throw new InvalidPointException(index);
            }
            fq.subtract(y, 0, zero, 0, y, 0);
            fq.write(out.bytes(), offset, y, 0);
          }
        });
  }
}
