package grotto.filecoin.chain;

import static grotto.filecoin.internal.circuit.Hashes.FIELD;

import com.google.common.hash.Hashing;
import grotto.api.field.Element;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.internal.circuit.PostCircuit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The nodes that one WinningPoSt, or one partition of a WindowPoSt, must open. */
public record PostChallenges(RegisteredProof proof, Element randomness, long partition) {
  /** The on-chain data of a sector. */
  public record Sector(long number, Element commR) {}

  /** Clears the top two bits of {@code randomness}, as the chain does before it verifies a PoSt. */
  public static PostChallenges of(RegisteredProof proof, ByteBuffer randomness, long partition) {
    return new PostChallenges(proof, Nodes.readLow254Bits("randomness", randomness), partition);
  }

  /** Returns the challenges of the partition {@code offset} after this one. */
  public PostChallenges advance(int offset) {
    return new PostChallenges(proof, randomness, partition + offset);
  }

  /** Returns the maximum number of sectors in a partition. */
  public int capacity() {
    return isWinning() ? 1 : proof.size().windowSectors();
  }

  /** Returns the number of challenges per sector. */
  public int count() {
    return isWinning() ? PostCircuit.WINNING_CHALLENGES : PostCircuit.WINDOW_CHALLENGES;
  }

  /** Derives the challenged nodes of {@code sector}, which is at {@code index} in the partition. */
  public List<Long> deriveNodes(long sector, int index) {
    // Version 1.0 numbers a WindowPoSt's challenges across sectors; later versions, per sector.
    boolean isCumulative = !isWinning() && proof.isFirstVersion();
    long first = isCumulative ? (partition * capacity() + index) * count() : 0;
    byte[] seed = randomness.toBytes();
    return LongStream.range(first, first + count())
        .mapToObj(challenge -> deriveNode(seed, sector, challenge))
        .toList();
  }

  /** Derives the public inputs of a partition whose {@code sectors} are in ascending order. */
  public List<Element> derivePublicInputs(List<Sector> sectors) {
    List<Element> inputs = new ArrayList<>();
    List<Element> sectorInputs = new ArrayList<>();
    for (int index = 0; index < capacity(); index++) {
      // A short partition repeats the inputs of its last sector.
      if (index < sectors.size()) {
        sectorInputs.clear();
        for (long node : deriveNodes(sectors.get(index).number, index)) {
          // WinningPoSt lists its sector once per challenge.
          if (isWinning() || sectorInputs.isEmpty()) {
            sectorInputs.add(sectors.get(index).commR);
          }
          sectorInputs.add(FIELD.of(node));
        }
      }
      inputs.addAll(sectorInputs);
    }
    return List.copyOf(inputs);
  }

  private long deriveNode(byte[] seed, long sector, long challenge) {
    long digest =
        Hashing.sha256()
            .newHasher()
            .putBytes(seed)
            .putLong(sector)
            .putLong(challenge)
            .hash()
            .asLong();
    return Long.remainderUnsigned(digest, proof.size().nodes());
  }

  private boolean isWinning() {
    return proof.kind() == ProofKind.WINNING_POST;
  }
}
