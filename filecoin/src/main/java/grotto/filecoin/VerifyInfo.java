package grotto.filecoin;

import static grotto.filecoin.Checks.require;
import static grotto.filecoin.Checks.requireNonZero;
import static grotto.filecoin.internal.circuit.Hashes.FIELD;

import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.filecoin.chain.Nodes;
import grotto.filecoin.chain.PostChallenges;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.chain.Seal;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.internal.circuit.SnapCircuit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The chain data that a proof is verified against, and the public inputs that the chain derives
 * from it. It contains no openings. Commitments and randomness are 32 bytes each, as on the chain.
 * Every factory throws {@link BadInputException} for values that the chain rejects.
 */
public final class VerifyInfo {
  private final RegisteredProof proof;
  private final int partitionCount;
  private final IntFunction<List<Element>> inputs;

  /** Null unless this is a PoRep. */
  private final @Nullable SealedSector sealedSector;

  /** {@code minerId} is 0 if it is unknown. */
  record SealedSector(long minerId, long number, Seal seal) {}

  private VerifyInfo(
      RegisteredProof proof,
      int partitionCount,
      IntFunction<List<Element>> inputs,
      @Nullable SealedSector sealedSector) {
    this.sealedSector = sealedSector;
    this.proof = proof;
    this.partitionCount = partitionCount;
    this.inputs = inputs;
  }

  /**
   * Reads a file of chain data, or extracts the chain data of a saved request.
   *
   * @param complete applied to a saved request, to supply the miner and sector of a C1 output
   */
  public static VerifyInfo read(Path file, UnaryOperator<ProofRequest> complete)
      throws IOException {
    ByteBuffer json = ProofRequest.mapOrRead(file);
    return RequestFormat.detect(json) == RequestFormat.CHAIN_DATA
        ? ChainDataJson.read(json)
        : of(complete.apply(RequestJson.read(json)));
  }

  /**
   * Extracts the chain data of a request, ignoring its openings.
   *
   * @throws BadInputException also for a PoRep without a miner id, which the replica id depends on
   */
  public static VerifyInfo of(ProofRequest request) {
    return switch (request.kind()) {
      case POREP -> PorepStatement.readVerifyInfo(request);
      case SNAP -> SnapStatement.readVerifyInfo(request);
      case WINDOW_POST, WINNING_POST -> new PostStatement(request).verifyInfo();
    };
  }

  /**
   * Describes a PoRep.
   *
   * @param ticket the seal randomness
   * @param seed the interactive randomness, which a non-interactive PoRep ignores
   */
  public static VerifyInfo ofSeal(
      long registeredProof,
      long minerId,
      long sectorNumber,
      byte[] commR,
      byte[] commD,
      byte[] ticket,
      byte[] seed) {
    RegisteredProof proof = new RegisteredProof(ProofKind.POREP, registeredProof);
    Checks.requireChainNumber("miner_id", minerId);
    Checks.requireChainNumber("sector_number", sectorNumber);
    Element dataRoot = readNode("comm_d", commD);
    Element replicaId =
        Seal.replicaId(proof, minerId, sectorNumber, readRandomness("ticket", ticket), dataRoot);
    return ofSeal(
        new Seal(
            proof, replicaId, dataRoot, readNode("comm_r", commR), readRandomness("seed", seed)),
        minerId,
        sectorNumber);
  }

  static VerifyInfo ofSeal(Seal seal, long minerId, long sectorNumber) {
    requireNonZero("comm_d", seal.commD());
    requireNonZero("comm_r", seal.commR());
    return new VerifyInfo(
        seal.proof(),
        seal.partitionCount(),
        seal::publicInputs,
        new SealedSector(minerId, sectorNumber, seal));
  }

  /** Describes a SnapDeals update. */
  public static VerifyInfo ofUpdate(
      long registeredProof, byte[] commROld, byte[] commRNew, byte[] commDNew) {
    RegisteredProof proof = new RegisteredProof(ProofKind.SNAP, registeredProof);
    Element oldReplica = readNode("comm_r_old", commROld);
    Element newData = readNode("comm_d_new", commDNew);
    Element newReplica = readNode("comm_r_new", commRNew);
    int h = proof.size().snapDefaultH();
    return new VerifyInfo(
        proof,
        proof.size().snapPartitions(),
        partition ->
            List.of(
                FIELD.of(SnapCircuit.encodePartitionAndSelector(proof.size(), partition, h)),
                oldReplica,
                newData,
                newReplica),
        null);
  }

  /**
   * Describes a WindowPoSt of any number of partitions.
   *
   * @param randomness as the chain draws it; its top two bits are ignored
   * @param commRs the comm_r of each proved sector, by sector number
   */
  public static VerifyInfo ofWindowPost(
      long registeredProof, byte[] randomness, Map<Long, byte[]> commRs) {
    RegisteredProof proof = new RegisteredProof(ProofKind.WINDOW_POST, registeredProof);
    return ofPost(PostChallenges.of(proof, ByteBuffer.wrap(randomness), 0), commRs);
  }

  /**
   * Describes a WinningPoSt of the sector that the chain selected.
   *
   * @param randomness as the chain draws it; its top two bits are ignored
   */
  public static VerifyInfo ofWinningPost(
      long registeredProof, byte[] randomness, long sectorNumber, byte[] commR) {
    RegisteredProof proof = new RegisteredProof(ProofKind.WINNING_POST, registeredProof);
    return ofPost(
        PostChallenges.of(proof, ByteBuffer.wrap(randomness), 0), Map.of(sectorNumber, commR));
  }

  /** Describes the partitions from that of {@code first} onwards. */
  static VerifyInfo ofPost(PostChallenges first, Map<Long, byte[]> commRs) {
    require(!commRs.isEmpty(), "a PoSt needs at least one sector");
    List<PostChallenges.Sector> sectors = new ArrayList<>();
    SortedMap<Long, String> errors = new TreeMap<>();
    new TreeMap<>(commRs)
        .forEach(
            (number, commR) -> {
              Checks.requireChainNumber("a sector number", number);
              try {
                Element value = requireNonZero("comm_r", readNode("comm_r", commR));
                sectors.add(new PostChallenges.Sector(number, value));
              } catch (BadInputException e) {
                errors.put(number, e.getMessage());
              }
            });
    if (!errors.isEmpty()) {
      throw new BadSectorsException(errors);
    }
    List<List<PostChallenges.Sector>> partitions = Lists.partition(sectors, first.capacity());
    return new VerifyInfo(
        first.proof(),
        partitions.size(),
        index -> first.advance(index).derivePublicInputs(partitions.get(index)),
        null);
  }

  /** Returns the circuit, whose verifying key checks the proof. */
  public CircuitId circuitId() {
    return proof.circuit();
  }

  /** Returns the miner id of a PoRep, or 0 if it is unknown; empty for the other kinds. */
  public OptionalLong minerId() {
    return sealedSector == null ? OptionalLong.empty() : OptionalLong.of(sealedSector.minerId);
  }

  /** Returns the sector number of a PoRep; empty for the other kinds. */
  public OptionalLong sectorNumber() {
    return sealedSector == null ? OptionalLong.empty() : OptionalLong.of(sealedSector.number);
  }

  /**
   * Returns whether the chain takes the partitions' proofs only as an aggregate, as for a
   * non-interactive PoRep. See {@link SealBatch}.
   */
  public boolean requiresAggregation() {
    return proof.isNonInteractive();
  }

  SealedSector requireSealedSector() {
    if (sealedSector == null) {
      throw new BadInputException("only PoReps can be aggregated, not " + circuitId());
    }
    return sealedSector;
  }

  /** Returns the number of Groth16 proofs. */
  public int partitionCount() {
    return partitionCount;
  }

  /** Derives a partition's public inputs, without the constant 1. */
  public List<Element> derivePublicInputs(int partition) {
    return inputs.apply(Objects.checkIndex(partition, partitionCount));
  }

  private static Element readNode(String name, byte[] bytes) {
    return Nodes.read(name, ByteBuffer.wrap(bytes));
  }

  private static HashCode readRandomness(String name, byte[] bytes) {
    Nodes.requireLength(name, bytes.length);
    return HashCode.fromBytes(bytes);
  }
}
