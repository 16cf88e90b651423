package grotto.filecoin;

import static grotto.filecoin.Checks.require;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.filecoin.VerifyInfo.SealedSector;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.chain.Seal;
import grotto.filecoin.circuit.CircuitId;
import java.util.List;

/**
 * The sectors whose PoReps one SnarkPack aggregate covers. Its proofs are listed sector by sector,
 * and partition by partition within a sector.
 */
public final class SealBatch {
  // The miner actor's limits on the sectors in one message (FIP-0013, FIP-0092).
  private static final int MIN_INTERACTIVE_SECTORS = 4;
  private static final int MAX_INTERACTIVE_SECTORS = 819;
  private static final int MAX_NON_INTERACTIVE_SECTORS = 65;

  private final List<Seal> seals;

  private SealBatch(List<Seal> seals) {
    this.seals = seals;
  }

  /**
   * Describes the aggregate of {@code sectors}, in that order.
   *
   * @throws BadInputException unless they are PoReps of one miner and one registered proof, and
   *     either 4 to 819 interactive or 1 to 65 non-interactive ones
   */
  public static SealBatch of(List<VerifyInfo> sectors) {
    require(!sectors.isEmpty(), "an aggregate needs at least one sector");
    List<SealedSector> sealed = sectors.stream().map(VerifyInfo::requireSealedSector).toList();
    SealedSector first = sealed.getFirst();
    RegisteredProof proof = first.seal().proof();
    for (SealedSector sector : sealed) {
      require(
          sector.minerId() == first.minerId() && sector.seal().proof().equals(proof),
          "sector %d has miner %d and registered proof %d, but the first sector has %d and %d"
              .formatted(
                  sector.number(),
                  sector.minerId(),
                  sector.seal().proof().number(),
                  first.minerId(),
                  proof.number()));
    }
    int min = proof.isNonInteractive() ? 1 : MIN_INTERACTIVE_SECTORS;
    int max = proof.isNonInteractive() ? MAX_NON_INTERACTIVE_SECTORS : MAX_INTERACTIVE_SECTORS;
    require(
        sealed.size() >= min && sealed.size() <= max,
        "the chain accepts aggregates of %d to %d sectors for registered proof %d, not of %d"
            .formatted(min, max, proof.number(), sealed.size()));
    return new SealBatch(sealed.stream().map(SealedSector::seal).toList());
  }

  /** Returns the circuit, whose verifying key checks the aggregate. */
  public CircuitId circuitId() {
    return seals.getFirst().proof().circuit();
  }

  /** Returns the number of Groth16 proofs, without padding. */
  public int proofCount() {
    return seals.size() * seals.getFirst().partitionCount();
  }

  /** Derives the public inputs of each proof, without padding. */
  public List<List<Element>> derivePublicInputs() {
    int partitionCount = seals.getFirst().partitionCount();
    return Checks.mapIndices(
        proofCount(),
        index -> "proof " + index,
        index -> seals.get(index / partitionCount).publicInputs(index % partitionCount));
  }

  /** Computes the digest that Filecoin includes in SnarkPack's transcript. */
  public byte[] computeBinding() {
    Hasher sha256 = Hashing.sha256().newHasher();
    for (Seal seal : seals) {
      if (!seal.proof().isNonInteractive()) {
        sha256.putBytes(seal.seed().asBytes());
      }
      sha256.putBytes(seal.commR().toBytes());
    }
    return sha256.hash().asBytes();
  }
}
