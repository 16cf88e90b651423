package grotto.prover.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.pairing.Pairing.Pair;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The laws of a pairing. Its values are compared with snarkjs's where keys are exported. */
class PairingTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @EnumSource
  void isBilinear(Curve curve) {
    Pairing pairing = Pairing.of(curve);
    Point p = curve.g1().generator().multiply(curve.fr().random(random));
    Point other = p.multiply(curve.fr().random(random));
    Point q = curve.g2().generator().multiply(curve.fr().random(random));
    Element k = curve.fr().random(random);
    assertThat(pairing.pair(p.multiply(k), q))
        .isEqualTo(pairing.pair(p, q.multiply(k)))
        .isNotEqualTo(pairing.pair(p, q));
    assertThat(toPolynomial(pairing.pair(p.add(other), q)))
        .isEqualTo(
            schoolbookProduct(
                curve, toPolynomial(pairing.pair(p, q)), toPolynomial(pairing.pair(other, q))));
    assertThat(pairing.pair(p, q).pow(k)).isEqualTo(pairing.pair(p.multiply(k), q));
    assertThat(pairing.pair(p, q).inverse()).isEqualTo(pairing.pair(p.negate(), q));
    assertThat(pairing.pair(p, q).pow(curve.fr().zero())).isEqualTo(Gt.one(curve));
  }

  @ParameterizedTest
  @EnumSource
  void onlyInfinityPairsToOne(Curve curve) {
    Pairing pairing = Pairing.of(curve);
    Point p = curve.g1().generator();
    PreparedG2 q = pairing.prepare(curve.g2().generator());
    Pair noP = new Pair(curve.g1().infinity(), q);
    Pair noQ = new Pair(p, pairing.prepare(curve.g2().infinity()));
    MillerLoopResult finite = pairing.multiMillerLoop(List.of(noP, new Pair(p, q), noQ));
    MillerLoopResult inverse = pairing.multiMillerLoop(List.of(new Pair(p.negate(), q)));
    assertThat(pairing.finalExponentiation(pairing.multiMillerLoop(List.of(noP, noQ))).isOne())
        .isTrue();
    assertThat(pairing.finalExponentiation(finite).isOne()).isFalse();
    assertThat(pairing.finalExponentiation(finite.multiply(inverse)).isOne()).isTrue();
  }

  private static List<Element> toPolynomial(Gt value) {
    return IntStream.of(0, 3, 1, 4, 2, 5).mapToObj(value.coefficients()::get).toList();
  }

  private static List<Element> schoolbookProduct(Curve curve, List<Element> f, List<Element> g) {
    List<Element> product = new ArrayList<>(Collections.nCopies(6, curve.fq2().zero()));
    for (int i = 0; i < 6; i++) {
      for (int j = 0; j < 6; j++) {
        Element term = f.get(i).multiply(g.get(j));
        int k = (i + j) % 6;
        product.set(k, product.get(k).add(i + j < 6 ? term : term.multiply(curve.xi())));
      }
    }
    return product;
  }
}
