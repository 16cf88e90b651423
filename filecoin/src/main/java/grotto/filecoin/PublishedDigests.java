package grotto.filecoin;

import com.google.common.io.ByteStreams;
import grotto.filecoin.circuit.CircuitId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/** Distinguishes the network's parameter files, which its ceremonies produced, from all others. */
public final class PublishedDigests {
  /** A verifying key is six points and a count, and then that many points in G1. */
  private static final int KEY_HEADER_BYTES = 868;

  private static final int POINT_BYTES = 96;
  private static final int DIGEST_BYTES = 16;
  private static final int BUFFER_BYTES = 1 << 18;

  private PublishedDigests() {}

  /**
   * Returns the circuit whose production verifying key a {@code .vk} file holds, or a {@code
   * .params} file starts with. A proof that this key accepts is valid on the chain, whatever the
   * rest of the file holds, so only the key is read.
   */
  public static Optional<CircuitId> productionCircuit(Path file) throws IOException {
    String digest = digestOfVerifyingKey(file);
    return CircuitId.all().stream()
        .filter(id -> PublishedFile.verifyingKey(id).digest().equals(digest))
        .findFirst();
  }

  /** Returns whether {@code file} is the network's SnarkPack SRS, all of which is hashed. */
  public static boolean isProductionSrs(Path file) throws IOException {
    return digest(file, _ -> {}).equals(PublishedFile.srs().digest());
  }

  /** Computes the digest of the verifying key at the start of a file. */
  public static String digestOfVerifyingKey(Path file) throws IOException {
    byte[] header = new byte[KEY_HEADER_BYTES];
    try (InputStream in = Files.newInputStream(file)) {
      ByteStreams.read(in, header, 0, header.length);
    }
    int points = ByteBuffer.wrap(header).getInt(KEY_HEADER_BYTES - Integer.BYTES);
    // No circuit has this many inputs, and a corrupt count must not make us hash 44 GiB.
    return digest(
        file, KEY_HEADER_BYTES + POINT_BYTES * (long) Math.clamp(points, 0, 1 << 16), _ -> {});
  }

  /**
   * Computes the digest of a whole file, which takes minutes for the largest.
   *
   * @param onRead is called with the byte count of each chunk that has been read
   */
  public static String digest(Path file, LongConsumer onRead) throws IOException {
    return digest(file, Long.MAX_VALUE, onRead);
  }

  private static String digest(Path file, long length, LongConsumer onRead) throws IOException {
    Blake2bDigest blake2b = new Blake2bDigest();
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in = ByteStreams.limit(Files.newInputStream(file), length)) {
      for (int count; (count = in.read(buffer)) >= 0; ) {
        blake2b.update(buffer, 0, count);
        onRead.accept(count);
      }
    }
    blake2b.doFinal(buffer, 0);
    return HexFormat.of().formatHex(buffer, 0, DIGEST_BYTES);
  }
}
