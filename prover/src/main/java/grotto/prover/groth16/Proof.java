package grotto.prover.groth16;

import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.prover.pairing.Points;

/** A Groth16 proof: A and C in G1, and B in G2. */
public record Proof(Point a, Point b, Point c) {
  /**
   * Checks the points, so that no verifier sees an invalid one.
   *
   * @throws grotto.api.BadInputException naming a point that is off the curve or its subgroup
   */
  public Proof {
    Curve curve = a.group().curve();
    a = Points.requireInSubgroup("the proof's point A", a, curve.g1());
    b = Points.requireInSubgroup("the proof's point B", b, curve.g2());
    c = Points.requireInSubgroup("the proof's point C", c, curve.g1());
  }

  /** Returns the curve of the points. */
  public Curve curve() {
    return a.group().curve();
  }
}
