package grotto.circom.ceremony;

import java.util.List;

/**
 * The public record of a key's ceremony.
 *
 * @param circuitHash the BLAKE2b-512 hash of the initial key, in hexadecimal
 * @param contributions oldest first
 */
public record Transcript(String circuitHash, List<Contribution> contributions) {
  /** Copies {@code contributions}. */
  public Transcript {
    contributions = List.copyOf(contributions);
  }

  /** Returns whether a contribution is not a beacon. Without one, anyone can forge proofs. */
  public boolean hasSecretContribution() {
    return contributions.stream().anyMatch(contribution -> contribution.beacon().isEmpty());
  }
}
