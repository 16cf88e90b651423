package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.aggregation.AggregateProof.Folded;
import grotto.prover.aggregation.AggregateProof.KeyPoints;
import grotto.prover.aggregation.Claims.Round;
import grotto.prover.aggregation.PairingEquations.Equation;
import grotto.prover.pairing.Gt;
import grotto.prover.pairing.Points;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Checks that an aggregate's {@link Claims} are inner products of committed vectors. */
final class InnerProductVerifier {
  private final AggregateProof proof;
  private final Transcript transcript;

  /**
   * The claims and every cross term. The folded claims are their combination by {@link #weights}.
   */
  private final List<Claims> terms = new ArrayList<>();

  private final List<Element> weights = new ArrayList<>();

  InnerProductVerifier(AggregateProof proof, byte[] binding, SnarkPackVersion version) {
    this.proof = proof;
    transcript = new Transcript(version, proof.claims.ab(), proof.claims.c(), binding);
    transcript.absorbClaims(proof.claims);
    terms.add(proof.claims);
    weights.add(CURVE.fr().one());
    for (Round round : proof.rounds) {
      Element y = transcript.absorbRound(round);
      terms.addAll(List.of(round.left(), round.right()));
      weights.addAll(List.of(y.inverse(), y));
    }
  }

  Transcript transcript() {
    return transcript;
  }

  /** Adds the equations between the folded claims and the folded vectors, which need no SRS. */
  void addFoldingEquations(PairingEquations equations) {
    Folded folded = proof.folded;
    KeyPoints keys = folded.keys();
    startEquation(equations, Claims::z).addPairing(folded.a(), folded.b());
    startEquation(equations, term -> term.ab().t())
        .addPairing(folded.a(), keys.v1())
        .addPairing(keys.w1(), folded.b());
    startEquation(equations, term -> term.ab().u())
        .addPairing(folded.a(), keys.v2())
        .addPairing(keys.w2(), folded.b());
    startEquation(equations, term -> term.c().t()).addPairing(folded.c(), keys.v1());
    startEquation(equations, term -> term.c().u()).addPairing(folded.c(), keys.v2());

    // The powers of r fold like v. The difference is in G1, so it is zero if it pairs to 1.
    Point zc =
        Points.multiScalarMultiply(
            CURVE.g1(),
            terms.stream().map(Claims::zc).toList(),
            weights.stream().map(Element::toBigInteger).toList());
    Point expected = folded.c().multiply(transcript.getVPolynomial().evaluate(transcript.r()));
    equations.newEquation().addPairing(zc.subtract(expected), CURVE.g2().generator());
  }

  /** Adds the KZG checks that each folded key is its polynomial's value at the SRS's secret. */
  void addOpeningEquations(PairingEquations equations, VerifierSrs srs) {
    KeyPoints keys = proof.folded.keys();
    KeyPoints openings = proof.openings;
    Element z = transcript.computeOpeningPoint(proof.folded);
    Opener opener =
        new Opener(
            equations,
            z,
            transcript.getVPolynomial().evaluate(z),
            transcript.getWPolynomial().evaluate(z));
    opener.addV(srs.first, keys.v1(), openings.v1());
    opener.addV(srs.second, keys.v2(), openings.v2());
    opener.addW(srs.first, keys.w1(), openings.w1());
    opener.addW(srs.second, keys.w2(), openings.w2());
  }

  /** For a secret a: key - f(z) = (a - z)·opening, arranged so that only G1 points are scaled. */
  private record Opener(PairingEquations equations, Element z, Element vValue, Element wValue) {
    void addV(VerifierSrs.Secret secret, Point key, Point opening) {
      equations
          .newEquation()
          .addPairing(secret.g(), key)
          .addPairing(secret.g().multiply(vValue).negate(), secret.h())
          .addPairing(secret.g().multiply(z).subtract(secret.gPower()), opening);
    }

    void addW(VerifierSrs.Secret secret, Point key, Point opening) {
      equations
          .newEquation()
          .addPairing(
              key.subtract(secret.g().multiply(wValue)).add(opening.multiply(z)), secret.h())
          .addPairing(opening.negate(), secret.hPower());
    }
  }

  /** Starts an equation whose right side is one of the folded claims. */
  private Equation startEquation(PairingEquations equations, Function<Claims, Gt> claim) {
    Equation equation = equations.newEquation();
    for (int i = 0; i < terms.size(); i++) {
      equation.addPower(claim.apply(terms.get(i)), weights.get(i));
    }
    return equation;
  }
}
