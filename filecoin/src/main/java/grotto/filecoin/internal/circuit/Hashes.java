package grotto.filecoin.internal.circuit;

import grotto.api.curve.Curve;
import grotto.api.field.PrimeField;
import grotto.synthesis.gadget.NodeHash;
import grotto.synthesis.gadget.Poseidon;

/** The hashes of Filecoin's trees and commitments. */
public final class Hashes {
  /** The field of every node, label and commitment. */
  public static final PrimeField FIELD = Curve.BLS12_381.fr();

  /** Poseidon of any arity: the replica and column trees, a column, and comm_r. */
  public static final Poseidon TREE = Poseidon.of(Curve.BLS12_381);

  /** SHA-256 truncated to 254 bits: the data tree. */
  public static final NodeHash DATA = new Sha254();

  /** Poseidon of two elements under SnapDeals' own tag: phi, rho and the challenges. */
  public static final NodeHash RANDOMNESS = Poseidon.tagged(Curve.BLS12_381, 1L << 40);

  private Hashes() {}
}
