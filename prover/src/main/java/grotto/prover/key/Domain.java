package grotto.prover.key;

import grotto.api.curve.Curve;
import grotto.api.field.Element;

/**
 * The roots of unity on which a key lays out its rows.
 *
 * @param size n, a power of two
 * @param generator the quadratic non-residue whose powers are the roots
 */
public record Domain(Curve curve, long size, int generator) {
  /** Returns ω, of order n. */
  public Element root() {
    return curve.fr().rootOfUnity(generator, Long.numberOfTrailingZeros(size));
  }

  /** Returns g, of order 2n, with g² = ω. */
  public Element oddRoot() {
    return curve.fr().rootOfUnity(generator, Long.numberOfTrailingZeros(size) + 1);
  }
}
