package grotto.prover.format;

import grotto.api.BadInputException;
import grotto.prover.format.internal.CompressedProofsFile;
import grotto.prover.groth16.Proof;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/**
 * bellperson's proofs on BLS12-381: A, B and C in Zcash's compressed form, 192 bytes in all. The
 * proofs of several partitions are concatenated.
 */
public final class CompressedProofs {
  /** The length of one proof. */
  public static final int PROOF_BYTES = CompressedProofsFile.PROOF_BYTES;

  private CompressedProofs() {}

  /** Encodes and concatenates proofs. */
  public static byte[] encode(List<Proof> proofs) {
    return CompressedProofsFile.encode(proofs);
  }

  /**
   * Decodes one or more proofs.
   *
   * @throws BadInputException naming a point that is non-canonical or outside its subgroup
   */
  public static List<Proof> decode(byte[] bytes) {
    return CompressedProofsFile.decode(MemorySegment.ofArray(bytes));
  }

  /** Like {@link #decode}, and names the file in messages. */
  public static List<Proof> read(Path file) {
    return read(InputSource.ofFile(file));
  }

  /** Like {@link #read(Path)}, from any source. */
  public static List<Proof> read(InputSource source) {
    return source.read(CompressedProofsFile::decode);
  }
}
