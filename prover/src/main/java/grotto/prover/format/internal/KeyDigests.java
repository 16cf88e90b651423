package grotto.prover.format.internal;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import grotto.api.internal.Parallel;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.VerifyingKey;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The digests in a prepared file. Each is SHA-256 over a short prefix and the CRC-32C of blocks,
 * which threads compute at memory speed. They detect accidents; forgery is detected when the proof
 * is verified.
 */
final class KeyDigests {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int BLOCKS_PER_TASK = 16;

  /** Bounds the part of a section that an identity reads, to 64 MiB. */
  private static final int MAX_SAMPLED_BLOCKS = 256;

  private KeyDigests() {}

  /** Identifies a setup and its contributions by the verifying key's single points. */
  static byte[] digestKey(ProvingKey key) {
    VerifyingKey verifying = key.verifyingKey();
    var points = List.of(verifying.alpha(), verifying.beta(), verifying.gamma(), verifying.delta());
    byte[] prefix = new BinaryWriter().points(MONTGOMERY, points).toBytes();
    return digest(prefix, key.sections().h().points().bytes(), 1);
  }

  /** Identifies a circuit by the IC and L points, which commit to all three matrices. */
  static byte[] digestCircuit(ProvingKey key) {
    byte[] prefix = new BinaryWriter().points(MONTGOMERY, key.verifyingKey().inputs()).toBytes();
    return digest(prefix, key.sections().l().points().bytes(), MAX_SAMPLED_BLOCKS);
  }

  /** Covers every byte of a header and a body. */
  static byte[] digestContent(MemorySegment header, MemorySegment body) {
    return digest(header.toArray(JAVA_BYTE), body, Integer.MAX_VALUE);
  }

  /** Takes at most {@code maxBlocks} evenly spaced blocks of {@code body}. */
  private static byte[] digest(byte[] prefix, MemorySegment body, int maxBlocks) {
    long blockCount = Math.ceilDiv(body.byteSize(), BLOCK_BYTES);
    int[] checksums = new int[(int) Math.min(blockCount, maxBlocks)];
    Parallel.forRanges(
        checksums.length,
        BLOCKS_PER_TASK,
        (from, to) -> {
          for (long i = from; i < to; i++) {
            long offset = i * blockCount / checksums.length * BLOCK_BYTES;
            long length = Math.min(BLOCK_BYTES, body.byteSize() - offset);
            CRC32C crc = new CRC32C();
            crc.update(body.asSlice(offset, length).asByteBuffer());
            checksums[(int) i] = (int) crc.getValue();
          }
        });
    Hasher hasher = Hashing.sha256().newHasher().putBytes(prefix);
    for (int checksum : checksums) {
      hasher.putInt(checksum);
    }
    return hasher.hash().asBytes();
  }
}
