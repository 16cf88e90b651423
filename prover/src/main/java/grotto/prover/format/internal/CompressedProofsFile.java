package grotto.prover.format.internal;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.internal.Parallel;
import grotto.prover.groth16.Proof;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Encodes and decodes concatenated 192-byte proofs. */
public final class CompressedProofsFile {
  /** The length of one proof. */
  public static final int PROOF_BYTES = 192;

  private static final int PROOFS_PER_TASK = 16;
  private static final Curve CURVE = Curve.BLS12_381;

  private CompressedProofsFile() {}

  /** Encodes proofs on BLS12-381. */
  public static byte[] encode(List<Proof> proofs) {
    BinaryWriter out = new BinaryWriter();
    for (Proof proof : proofs) {
      if (proof.curve() != CURVE) {
        throw new IllegalArgumentException(
            "only proofs on " + CURVE + " have a compressed form: curve=" + proof.curve());
      }
      out.compressedPoints(List.of(proof.a(), proof.b(), proof.c()));
    }
    return out.toBytes();
  }

  /** Decodes one or more proofs, and checks every point. */
  public static List<Proof> decode(MemorySegment bytes) {
    if (!matches(bytes)) {
      throw new BadInputException(
          "%s (it has %s bytes)"
              .formatted(FileKind.COMPRESSED_PROOFS.describeMismatch(bytes), bytes.byteSize()));
    }
    long count = bytes.byteSize() / PROOF_BYTES;
    if (count > SnarkPackFiles.MAX_PROOF_COUNT) {
      throw new BadInputException(
          count + " proofs exceed the limit of " + SnarkPackFiles.MAX_PROOF_COUNT);
    }
    Proof[] proofs = new Proof[(int) count];
    Parallel.forRanges(
        count,
        PROOFS_PER_TASK,
        (from, to) -> {
          for (long i = from; i < to; i++) {
            var in = new SegmentReader("the proof", bytes.asSlice(i * PROOF_BYTES, PROOF_BYTES));
            proofs[(int) i] = InputFiles.withErrorContext("partition " + i, () -> readProof(in));
          }
        });
    return List.of(proofs);
  }

  static boolean matches(MemorySegment bytes) {
    return bytes.byteSize() % PROOF_BYTES == 0 && CompressedPoints.hasCompressionFlag(bytes);
  }

  private static Proof readProof(SegmentReader in) {
    return new Proof(
        in.readCompressedPoint("the proof's point A", CURVE.g1()),
        in.readCompressedPoint("the proof's point B", CURVE.g2()),
        in.readCompressedPoint("the proof's point C", CURVE.g1()));
  }
}
