package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.backend.Device;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.prover.aggregation.AggregateProof.Folded;
import grotto.prover.aggregation.AggregateProof.KeyPoints;
import grotto.prover.aggregation.Claims.Commitment;
import grotto.prover.aggregation.Claims.Round;
import grotto.prover.groth16.Proof;
import grotto.prover.pairing.Gt;
import grotto.prover.pairing.PairingProducts;
import grotto.prover.pairing.PairingProducts.Product;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SnarkPack's prover: TIPP for A and B and MIPP for C, in shared rounds. */
final class InnerProductProver {
  /** The vectors that fold by 1/y. */
  private record G1Vectors(PointArray a, PointArray c, PointArray w1, PointArray w2) {
    G1Vectors map(UnaryOperator<PointArray> operator) {
      return new G1Vectors(
          operator.apply(a), operator.apply(c), operator.apply(w1), operator.apply(w2));
    }
  }

  /** The vectors that fold by y. */
  private record G2Vectors(PointArray b, PointArray v1, PointArray v2) {
    G2Vectors map(UnaryOperator<PointArray> operator) {
      return new G2Vectors(operator.apply(b), operator.apply(v1), operator.apply(v2));
    }
  }

  /** The pairing products of one set of {@link Claims}, before they are evaluated. */
  private record Commitments(Product t, Product u, Product tc, Product uc) {
    Commitments(PairingProducts products, G1Vectors g1, G2Vectors g2) {
      this(
          products.newProduct().add(g1.a(), g2.v1()).add(g1.w1(), g2.b()),
          products.newProduct().add(g1.a(), g2.v2()).add(g1.w2(), g2.b()),
          products.newProduct().add(g1.c(), g2.v1()),
          products.newProduct().add(g1.c(), g2.v2()));
    }

    Commitment getAb() {
      return new Commitment(t.getValue(), u.getValue());
    }

    Commitment getC() {
      return new Commitment(tc.getValue(), uc.getValue());
    }
  }

  private final ProverSrs srs;
  private final PointVectors vectors;
  private G1Vectors g1;
  private G2Vectors g2;

  /** The weights of C, which fold by y. */
  private List<Element> s = List.of();

  private InnerProductProver(ProverSrs srs, Device device, List<Proof> proofs, Arena arena) {
    this.srs = srs;
    vectors = new PointVectors(device);
    int n = proofs.size();
    Function<Function<Proof, Point>, PointArray> collect =
        part -> PointVectors.toArray(proofs.stream().map(part).toList(), arena);
    UnaryOperator<PointArray> copy = array -> PointVectors.concatenate(List.of(array), arena);
    g1 =
        new G1Vectors(
            collect.apply(Proof::a),
            collect.apply(Proof::c),
            copy.apply(srs.first.g1().slice(n, n)),
            copy.apply(srs.second.g1().slice(n, n)));
    g2 =
        new G2Vectors(
            collect.apply(Proof::b),
            copy.apply(srs.first.g2().slice(0, n)),
            copy.apply(srs.second.g2().slice(0, n)));
  }

  /** Aggregates 2^k proofs, for k of at least 1. */
  static AggregateProof prove(
      ProverSrs srs, Device device, List<Proof> proofs, byte[] binding, SnarkPackVersion version) {
    return prove(srs, device, proofs, binding, version, (_, _) -> {});
  }

  /**
   * Like the other {@code prove}, and passes the claims and r to {@code check} before any round.
   */
  static AggregateProof prove(
      ProverSrs srs,
      Device device,
      List<Proof> proofs,
      byte[] binding,
      SnarkPackVersion version,
      BiConsumer<Claims, Element> check) {
    try (Arena arena = Arena.ofShared()) {
      return new InnerProductProver(srs, device, proofs, arena).run(binding, version, check);
    }
  }

  private AggregateProof run(
      byte[] binding, SnarkPackVersion version, BiConsumer<Claims, Element> check) {
    PairingProducts products = new PairingProducts();
    Commitments commitments = new Commitments(products, g1, g2);
    products.evaluate();
    Transcript transcript =
        new Transcript(version, commitments.getAb(), commitments.getC(), binding);

    rescale(transcript.r());
    Claims claims =
        new Claims(
            commitments.getAb(),
            commitments.getC(),
            computeZ(),
            vectors.multiScalarMultiply(g1.c(), s));
    check.accept(claims, transcript.r());
    transcript.absorbClaims(claims);

    List<Round> rounds = new ArrayList<>();
    while (s.size() > 1) {
      rounds.add(computeCrossTerms());
      fold(transcript.absorbRound(rounds.getLast()));
    }

    var keys = new KeyPoints(g2.v1().get(0), g2.v2().get(0), g1.w1().get(0), g1.w2().get(0));
    var folded = new Folded(g1.a().get(0), g2.b().get(0), g1.c().get(0), keys);
    return new AggregateProof(claims, rounds, folded, openKeys(transcript, folded));
  }

  /** Scales Bᵢ by rⁱ and wᵢ by r⁻ⁱ, which leaves the commitments unchanged. */
  private void rescale(Element r) {
    long n = g2.b().size();
    s = computePowers(r, n);
    vectors.scale(g2.b(), s);
    List<Element> inversePowers = computePowers(r.inverse(), n);
    vectors.scale(g1.w1(), inversePowers);
    vectors.scale(g1.w2(), inversePowers);
  }

  private Gt computeZ() {
    PairingProducts products = new PairingProducts();
    Product z = products.newProduct().add(g1.a(), g2.b());
    products.evaluate();
    return z.getValue();
  }

  private Round computeCrossTerms() {
    G1Vectors g1Lower = g1.map(PointVectors::getLowerHalf);
    G1Vectors g1Upper = g1.map(PointVectors::getUpperHalf);
    G2Vectors g2Lower = g2.map(PointVectors::getLowerHalf);
    G2Vectors g2Upper = g2.map(PointVectors::getUpperHalf);
    PairingProducts products = new PairingProducts();
    Commitments left = new Commitments(products, g1Upper, g2Lower);
    Commitments right = new Commitments(products, g1Lower, g2Upper);
    Product zLeft = products.newProduct().add(g1Upper.a(), g2Lower.b());
    Product zRight = products.newProduct().add(g1Lower.a(), g2Upper.b());
    products.evaluate();
    Point zcLeft = vectors.multiScalarMultiply(g1Upper.c(), s.subList(0, s.size() / 2));
    Point zcRight = vectors.multiScalarMultiply(g1Lower.c(), s.subList(s.size() / 2, s.size()));
    return new Round(
        new Claims(left.getAb(), left.getC(), zLeft.getValue(), zcLeft),
        new Claims(right.getAb(), right.getC(), zRight.getValue(), zcRight));
  }

  private void fold(Element y) {
    vectors.fold(List.of(g1.a(), g1.c(), g1.w1(), g1.w2()), y.inverse());
    vectors.fold(List.of(g2.b(), g2.v1(), g2.v2()), y);
    g1 = g1.map(PointVectors::getLowerHalf);
    g2 = g2.map(PointVectors::getLowerHalf);
    int half = s.size() / 2;
    s = IntStream.range(0, half).mapToObj(i -> s.get(i).add(s.get(half + i).multiply(y))).toList();
  }

  private KeyPoints openKeys(Transcript transcript, Folded folded) {
    Element z = transcript.computeOpeningPoint(folded);
    List<Element> vQuotient = transcript.getVPolynomial().computeQuotient(z);
    List<Element> wQuotient = transcript.getWPolynomial().computeQuotient(z);
    return new KeyPoints(
        vectors.multiScalarMultiply(srs.first.g2(), vQuotient),
        vectors.multiScalarMultiply(srs.second.g2(), vQuotient),
        vectors.multiScalarMultiply(srs.first.g1(), wQuotient),
        vectors.multiScalarMultiply(srs.second.g1(), wQuotient));
  }

  private static List<Element> computePowers(Element base, long count) {
    return Stream.iterate(CURVE.fr().one(), base::multiply).limit(count).toList();
  }
}
