package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.pairing.Gt;
import grotto.prover.pairing.Pairing;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Equations of the form Π e(p, q) = Π base^exponent. They are merged under random weights, so that
 * they share one Miller loop, one final exponentiation and one multi-exponentiation in GT.
 */
final class PairingEquations {
  /** A false equation goes undetected with probability 2^-128. */
  private static final int WEIGHT_BITS = 128;

  private final SecureRandom random = new SecureRandom();
  private final Map<Point, Point> g1ByG2 = new LinkedHashMap<>();
  private final List<Gt> bases = new ArrayList<>();
  private final List<Element> exponents = new ArrayList<>();

  /** One equation. Both sides start as 1. */
  final class Equation {
    private final Element weight = CURVE.fr().of(new BigInteger(WEIGHT_BITS, random));

    /** Multiplies the left side by e(p, q). */
    Equation addPairing(Point p, Point q) {
      g1ByG2.merge(q.normalized(), p.multiply(weight), Point::add);
      return this;
    }

    /** Multiplies the right side by base^exponent. */
    Equation addPower(Gt base, Element exponent) {
      bases.add(base);
      exponents.add(exponent.multiply(weight));
      return this;
    }
  }

  Equation newEquation() {
    return new Equation();
  }

  boolean allHold() {
    Pairing pairing = Pairing.of(CURVE);
    List<Pairing.Pair> pairs =
        g1ByG2.entrySet().stream()
            .map(pair -> new Pairing.Pair(pair.getValue(), pairing.prepare(pair.getKey())))
            .toList();
    return pairing
        .finalExponentiation(pairing.multiMillerLoop(pairs))
        .equals(Gt.multiPow(CURVE, bases, exponents));
  }
}
