package grotto.filecoin;

import grotto.api.BadInputException;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A storage provider's request for a proof: the fields of cuzk's {@code SubmitProofRequest}.
 * Numbers are unsigned. A field that its kind does not use is zero or empty. Buffers are not
 * copied, and nothing here moves their positions.
 *
 * @param sectorSize checked against the registered proof, unless it is 0
 * @param registeredProof the chain's number for the proof type; for PoRep it may be 0, since the C1
 *     output names the type too
 * @param vanillaProof PoRep's C1 output, wrapped or bare
 * @param vanillaProofs one for each sector of a PoSt, or for each partition of SnapDeals
 * @param sectorNumber for PoRep, 0 means the number in the C1 output's wrapper
 * @param minerId for PoRep, 0 means unknown: the C1 output's replica id is then not checked
 * @param randomness the 32 bytes that a PoSt's challenges are derived from; the top two bits are
 *     ignored
 * @param partitionIndex a WindowPoSt partition's index among those verified together
 */
public record ProofRequest(
    ProofKind kind,
    long sectorSize,
    long registeredProof,
    ByteBuffer vanillaProof,
    List<ByteBuffer> vanillaProofs,
    long sectorNumber,
    long minerId,
    ByteBuffer randomness,
    int partitionIndex,
    ByteBuffer commROld,
    ByteBuffer commRNew,
    ByteBuffer commDNew) {
  /** The size limit of a saved request. A 64 GiB non-interactive PoRep has about 840 MiB. */
  public static final int MAX_BYTES = 1 << 30;

  /** The value of a field of bytes that is not used. */
  public static final ByteBuffer NONE = ByteBuffer.allocate(0).asReadOnlyBuffer();

  /** Copies the list. */
  public ProofRequest {
    vanillaProofs = List.copyOf(vanillaProofs);
  }

  /** Returns a request to prove a C1 output whose miner is not known. */
  public static ProofRequest ofCommitOutput(ByteBuffer c1) {
    return new ProofRequest(ProofKind.POREP, 0, 0, c1, List.of(), 0, 0, NONE, 0, NONE, NONE, NONE);
  }

  /**
   * Reads protobuf's JSON form of {@code SubmitProofRequest}, or a C1 output, wrapped or bare.
   *
   * @throws BadInputException if it is none of these
   */
  public static ProofRequest read(byte[] json) {
    requireLength(json.length);
    return RequestJson.read(ByteBuffer.wrap(json));
  }

  /**
   * Like the other {@code read}, for a file. One that exceeds {@link #MAX_BYTES} is rejected
   * unread. The request may refer to a mapping of the file, which must not change while it is in
   * use.
   */
  public static ProofRequest read(Path file) throws IOException {
    return RequestJson.read(mapOrRead(file));
  }

  /**
   * Finds the circuit of a saved request without parsing its openings, so that the key can load
   * during {@link #read(Path)}. The result is a hint: it is empty for a pipe, and may be empty or
   * wrong for an invalid request.
   */
  public static Optional<CircuitId> detectCircuit(Path file) {
    try {
      return Files.isRegularFile(file) ? CircuitDetector.detect(mapOrRead(file)) : Optional.empty();
    } catch (IOException | BadInputException reportedByRead) {
      return Optional.empty();
    }
  }

  /** Maps a regular file, so that it takes no heap, and reads any other. */
  static ByteBuffer mapOrRead(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new BadInputException("is a directory");
    }
    if (Files.isRegularFile(file)) {
      try (FileChannel channel = FileChannel.open(file)) {
        long size = channel.size();
        requireLength(size);
        return channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
      }
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      requireLength(bytes.length);
      return ByteBuffer.wrap(bytes);
    }
  }

  private static void requireLength(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new BadInputException(
          "exceeds the limit of " + (MAX_BYTES >> 20) + " MiB for a request");
    }
  }

  /** Returns protobuf's JSON form of this request. */
  public byte[] toJson() {
    return RequestJson.write(this);
  }

  /** Returns this request for another miner and sector. */
  public ProofRequest withSector(long miner, long sector) {
    return new ProofRequest(
        kind,
        sectorSize,
        registeredProof,
        vanillaProof,
        vanillaProofs,
        sector,
        miner,
        randomness,
        partitionIndex,
        commROld,
        commRNew,
        commDNew);
  }
}
