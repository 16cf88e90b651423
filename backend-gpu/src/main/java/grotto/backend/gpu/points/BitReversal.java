package grotto.backend.gpu.points;

import grotto.api.curve.PointArray;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The in-place bit-reversal permutation of host points. */
final class BitReversal {
  /** The top and bottom index bits that vary fastest, so that accesses come in runs. */
  private static final int MAX_EDGE_BITS = 4;

  private static final int MIDDLES_PER_TASK = 64;

  private BitReversal() {}

  /** Permutes {@code points}, whose size is a power of two. */
  static void permute(PointArray points) {
    int bits = Long.numberOfTrailingZeros(points.size());
    int edgeBits = Math.min(MAX_EDGE_BITS, bits / 2);
    long edgeMask = (1L << edgeBits) - 1;
    int stride = points.group().pointBytes();
    MemorySegment bytes = points.bytes();
    HostLoops.forRanges(
        List.of(bytes),
        1L << (bits - 2 * edgeBits),
        MIDDLES_PER_TASK,
        (from, to) -> {
          MemorySegment saved = MemorySegment.ofArray(new byte[stride]);
          for (long middle = from; middle < to; middle++) {
            for (long edges = 0; edges < 1L << (2 * edgeBits); edges++) {
              long top = (edges >> edgeBits) << (bits - edgeBits);
              long index = top | (middle << edgeBits) | (edges & edgeMask);
              long reversed = Long.reverse(index) >>> (Long.SIZE - bits);
              if (index < reversed) {
                MemorySegment.copy(bytes, index * stride, saved, 0, stride);
                MemorySegment.copy(bytes, reversed * stride, bytes, index * stride, stride);
                MemorySegment.copy(saved, 0, bytes, reversed * stride, stride);
              }
            }
          }
        });
  }
}
