package grotto.prover.key;

import java.util.List;

/**
 * The arrays of points in a key. {@code b} is in G2, and the others are in G1.
 *
 * @param unusedB B in G1, which a proof does not read
 */
public record KeySections(
    KeySection h, KeySection l, KeySection a, KeySection unusedB, KeySection b) {
  /** Returns the four sections that a proof reads. */
  public List<KeySection> toList() {
    return List.of(h, l, a, b);
  }
}
