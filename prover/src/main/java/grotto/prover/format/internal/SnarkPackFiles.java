package grotto.prover.format.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/** Recognizes SnarkPack's two formats, neither of which has a magic number. */
public final class SnarkPackFiles {
  /** The limit of Filecoin's library. */
  public static final int MAX_PROOF_COUNT = 1 << 14;

  private static final int FIXED_BYTES = 2260;
  private static final int ROUND_BYTES = 2976;
  private static final int PROOF_COUNT_OFFSET = 1488;

  private SnarkPackFiles() {}

  /**
   * Returns k if {@code bytes} have both the length and the count of an aggregate of 2^k proofs.
   */
  public static OptionalInt findRoundCount(MemorySegment bytes) {
    long roundCount = (bytes.byteSize() - FIXED_BYTES) / ROUND_BYTES;
    boolean matches =
        roundCount >= 1
            && roundCount <= Integer.numberOfTrailingZeros(MAX_PROOF_COUNT)
            && bytes.byteSize() == FIXED_BYTES + roundCount * ROUND_BYTES
            && bytes.get(SegmentReader.U32, PROOF_COUNT_OFFSET) == 1 << roundCount;
    return matches ? OptionalInt.of((int) roundCount) : OptionalInt.empty();
  }

  /** Returns whether {@code bytes} start with a count below 2^24 and a compressed point. */
  static boolean startsLikeSrs(MemorySegment bytes) {
    return bytes.byteSize() > Integer.BYTES
        && bytes.get(JAVA_BYTE, 0) == 0
        && CompressedPoints.hasCompressionFlag(bytes.asSlice(Integer.BYTES));
  }
}
