package grotto.prover.groth16;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.pairing.Points;
import grotto.prover.pairing.Subgroups;
import java.util.List;

/**
 * What a verifier needs of a key: α in G1, and β, γ and δ in G2.
 *
 * @param inputs a point of G1 for the constant 1 and one for each public input; snarkjs and
 *     bellperson call them IC
 */
public record VerifyingKey(Point alpha, Point beta, Point gamma, Point delta, List<Point> inputs) {
  /** The most public inputs that a key may have. */
  public static final int MAX_PUBLIC_INPUTS = 200_000;

  /**
   * Checks that every point is in its subgroup.
   *
   * @throws BadInputException naming a point that no sound key has
   */
  public VerifyingKey {
    Curve curve = alpha.group().curve();
    requireInputs(inputs.size());
    alpha = Points.requireNonIdentity("the key's alpha", alpha, curve.g1());
    beta = Points.requireNonIdentity("the key's beta", beta, curve.g2());
    gamma = Points.requireNonIdentity("the key's gamma", gamma, curve.g2());
    delta = Points.requireNonIdentity("the key's delta", delta, curve.g2());
    inputs = List.copyOf(inputs);
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).group() != curve.g1() || !inputs.get(i).isOnCurve()) {
        throw new BadInputException("the key's input point " + i + " is not on the curve");
      }
    }
    Subgroups.findFirstOutside(inputs)
        .ifPresent(
            index -> {
              throw new BadInputException(
                  "the key's input point " + index + " is on the curve but outside the subgroup");
            });
  }

  /**
   * Returns whether anyone can forge proofs because δ is, up to sign, γ or the generator. That is
   * the state of a key before its first phase-2 contribution. False does not show that the setup
   * was honest.
   */
  public boolean isForgeable() {
    return delta.x().equals(gamma.x()) || delta.x().equals(curve().g2().generator().x());
  }

  /**
   * Rejects a public wire count, including the constant 1, that no key may have.
   *
   * @throws BadInputException stating the limit
   */
  public static void requireInputs(long wireCount) {
    if (wireCount < 1) {
      throw new BadInputException("the key has no input point for the constant 1");
    }
    if (wireCount - 1 > MAX_PUBLIC_INPUTS) {
      throw new BadInputException(
          (wireCount - 1) + " public inputs exceed the limit of " + MAX_PUBLIC_INPUTS);
    }
  }

  /** Returns the curve of the points. */
  public Curve curve() {
    return alpha.group().curve();
  }

  /** Returns the number of public inputs, without the constant 1. */
  public int publicInputs() {
    return inputs.size() - 1;
  }

  /**
   * Rejects a {@code count} of public inputs that differs from the key's.
   *
   * @throws BadInputException giving both counts
   */
  public void requirePublicInputs(int count) {
    if (count != publicInputs()) {
      throw new BadInputException(
          "there are " + count + " public inputs, but the key takes " + publicInputs());
    }
  }

  /**
   * Rejects public inputs of another count or field.
   *
   * @throws BadInputException naming the mismatch
   */
  public void requirePublicInputs(List<Element> publicInputs) {
    requirePublicInputs(publicInputs.size());
    if (publicInputs.stream().anyMatch(input -> input.field() != curve().fr())) {
      throw new BadInputException("a public input is not a scalar of " + curve());
    }
  }
}
