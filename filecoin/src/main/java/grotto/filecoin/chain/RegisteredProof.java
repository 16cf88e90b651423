package grotto.filecoin.chain;

import grotto.api.BadInputException;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.circuit.SectorSize;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * One of the chain's proof numbers. Seals, updates and proofs of spacetime are numbered separately,
 * in generations of five numbers, one per sector size.
 */
public record RegisteredProof(ProofKind kind, long number) {
  /** The start of every seal proof's name. */
  public static final String SEAL_NAME_PREFIX = "StackedDrg";

  private static final List<SectorSize> SIZES = List.of(SectorSize.values());
  private static final List<String> SIZE_NAMES =
      List.of("2KiB", "8MiB", "512MiB", "32GiB", "64GiB");
  private static final List<String> SEAL_GENERATIONS =
      List.of("V1", "V1_1", "V1_1_Feat_SyntheticPoRep", "V1_2_Feat_NonInteractivePoRep");
  private static final int SYNTHETIC = 2;
  private static final int NON_INTERACTIVE = 3;

  /** Rejects a number that is unknown or of another kind. */
  public RegisteredProof {
    long generation = Long.divideUnsigned(number, SIZES.size());

    if (generation < firstGeneration(kind) || generation > lastGeneration(kind)) {
      throw new BadInputException(
          "registered proof %s is not one of those for %s, which are %d to %d"
              .formatted(
                  Long.toUnsignedString(number),
                  kind.label(),
                  firstGeneration(kind) * SIZES.size(),
                  (lastGeneration(kind) + 1) * SIZES.size() - 1));
    }
  }

  /** Returns the number that the network uses today; for PoRep, the interactive one. */
  public static RegisteredProof current(CircuitId circuit) {
    int generation = circuit.kind() == ProofKind.POREP ? 1 : lastGeneration(circuit.kind());
    return new RegisteredProof(
        circuit.kind(), (long) generation * SIZES.size() + SIZES.indexOf(circuit.size()));
  }

  /** Returns the non-interactive seal proof for {@code size}. */
  public static RegisteredProof nonInteractive(SectorSize size) {
    return new RegisteredProof(
        ProofKind.POREP, (long) NON_INTERACTIVE * SIZES.size() + SIZES.indexOf(size));
  }

  /** Returns the seal proof with a name such as {@code StackedDrg32GiBV1_1}. */
  public static RegisteredProof ofSealName(String name) {
    for (int number = 0; number < SEAL_GENERATIONS.size() * SIZES.size(); number++) {
      if (sealName(number).equals(name)) {
        return new RegisteredProof(ProofKind.POREP, number);
      }
    }
    throw new BadInputException(
        "registered_proof is not the name of a seal proof, such as StackedDrg32GiBV1_1");
  }

  /** Returns the name that a C1 output gives this seal proof. */
  public String sealName() {
    return sealName(number);
  }

  private static String sealName(long number) {
    return SEAL_NAME_PREFIX
        + SIZE_NAMES.get((int) number % SIZES.size())
        + SEAL_GENERATIONS.get((int) number / SIZES.size());
  }

  /** Returns the first seal proof of this size, under whose name a C1 output lists its openings. */
  public RegisteredProof firstSeal() {
    return new RegisteredProof(ProofKind.POREP, number % SIZES.size());
  }

  /** Returns the size of the sectors. */
  public SectorSize size() {
    return SIZES.get((int) number % SIZES.size());
  }

  /** Returns the circuit, which all generations share. */
  public CircuitId circuit() {
    return new CircuitId(kind, size());
  }

  /** Returns whether the rules of API version 1.0 apply. */
  boolean isFirstVersion() {
    return number / SIZES.size() == firstGeneration(kind);
  }

  /** Returns whether the challenges derive from comm_r instead of a seed (FIP-0092). */
  public boolean isNonInteractive() {
    return kind == ProofKind.POREP && number / SIZES.size() == NON_INTERACTIVE;
  }

  boolean isSynthetic() {
    return kind == ProofKind.POREP && number / SIZES.size() == SYNTHETIC;
  }

  /** Returns the domain separator of this seal proof's graphs and replica ids. */
  byte[] porepId() {
    return ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN).putLong(number).array();
  }

  private static int firstGeneration(ProofKind kind) {
    return kind == ProofKind.WINDOW_POST ? 1 : 0;
  }

  private static int lastGeneration(ProofKind kind) {
    return switch (kind) {
      case POREP -> NON_INTERACTIVE;
      case WINDOW_POST -> 2;
      case SNAP, WINNING_POST -> 0;
    };
  }
}
