package grotto.prover.groth16;

import grotto.api.BadInputException;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A proof before it is randomized: the four MSMs of one witness. They would confirm a guess of the
 * witness, so they never leave this object.
 */
public final class UnblindedProof {
  private static final SecureRandom RANDOM = new SecureRandom();

  record MsmResults(Point h, Point l, Point a, Point b) {}

  private final ProvingKey key;
  final MsmResults totals;
  private final List<Element> publicInputs;

  UnblindedProof(ProvingKey key, MsmResults totals, List<Element> publicInputs) {
    this.key = key;
    this.totals = totals;
    this.publicInputs = publicInputs;
  }

  /**
   * Assembles the proof with fresh random values and verifies it. It needs neither the device, the
   * witness nor the key's file.
   *
   * @return nothing if the proof is invalid
   */
  public Optional<ProvedStatement> assembleAndVerify(Timings timings) {
    PrimeField fr = key.curve().fr();
    Proof proof;
    try {
      proof = timings.time(Phase.ASSEMBLY, () -> assemble(drawNonZero(fr), drawNonZero(fr)));
    } catch (BadInputException outsideSubgroup) {
      return Optional.empty();
    }
    // Randomization cannot hide C when A is infinity.
    if (proof.a().isInfinity()) {
      return Optional.empty();
    }
    return timings.time(
            Phase.VERIFICATION, () -> key.selfCheckVerifier().verify(proof, publicInputs))
        ? Optional.of(new ProvedStatement(proof, publicInputs))
        : Optional.empty();
  }

  /**
   * Forms the paper's proof for r = s = 0, which needs no B in G1, and re-randomizes it: A' = A/r₁,
   * B' = r₁·(B + r₂·δ), C' = C + r₂·A. A' and B' are uniform and independent, and they determine
   * C', so the result is distributed like any other proof.
   */
  Proof assemble(Element r1, Element r2) {
    VerifyingKey verifying = key.verifyingKey();
    Point a = verifying.alpha().add(totals.a()).normalized();
    Point b = verifying.beta().add(totals.b()).normalized();
    Point c = totals.l().add(totals.h());

    var randomizedB = Task.of(() -> multiplyTwo(r1, b, r1.multiply(r2), verifying.delta()));
    var randomizedA = Task.of(() -> a.multiply(r1.inverse()));
    var randomizedC = Task.of(() -> c.add(a.multiply(r2)));
    Task.runConcurrently(List.of(randomizedB, randomizedA, randomizedC));
    return new Proof(randomizedA.result(), randomizedB.result(), randomizedC.result());
  }

  /** Returns x·p + y·q with shared doublings, from the non-adjacent forms of x and y. */
  private static Point multiplyTwo(Element x, Point p, Element y, Point q) {
    List<BigInteger> scalars = List.of(x.toBigInteger(), y.toBigInteger());
    List<BigInteger> triples = scalars.stream().map(k -> k.shiftLeft(1).add(k)).toList();
    List<Point> points = List.of(p, p.negate(), q, q.negate());
    Point sum = p.group().infinity();
    for (int bit = x.field().prime().bitLength() + 1; bit > 0; bit--) {
      sum = sum.twice();
      for (int term = 0; term < 2; term++) {
        boolean isNegative = scalars.get(term).testBit(bit);
        if (triples.get(term).testBit(bit) != isNegative) {
          sum = sum.add(points.get(2 * term + (isNegative ? 1 : 0)));
        }
      }
    }
    return sum;
  }

  private static Element drawNonZero(PrimeField field) {
    return Stream.generate(() -> field.random(RANDOM))
        .filter(value -> !value.isZero())
        .findFirst()
        .orElseThrow();
  }
}
