package grotto.circom.ceremony;

import grotto.api.curve.Point;
import grotto.prover.pairing.Pairing;
import java.util.List;

/** Compares discrete logarithms across G1 and G2 by a pairing. */
final class Ratios {
  private Ratios() {}

  /** Returns whether one x gives both scaled1 = x·base1 and scaled2 = x·base2. */
  static boolean areEqual(Point base1, Point scaled1, Point base2, Point scaled2) {
    Pairing pairing = Pairing.of(base1.group().curve());
    List<Pairing.Pair> pairs =
        List.of(
            new Pairing.Pair(base1, pairing.prepare(scaled2)),
            new Pairing.Pair(scaled1.negate(), pairing.prepare(base2)));
    return pairing.finalExponentiation(pairing.multiMillerLoop(pairs)).isOne();
  }
}
