package grotto.api.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.internal.Endomorphism.Decomposition;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EndomorphismTest {
  @ParameterizedTest
  @EnumSource
  void multipliesBothGroupsByLambda(Curve curve) {
    for (Group group : List.of(curve.g1(), curve.g2())) {
      Endomorphism endomorphism = Endomorphism.of(group);
      Point point = group.generator().multiply(curve.fr().of(12345));
      Element beta = endomorphism.beta();
      Element x =
          group.field().degree() == 1
              ? point.x().multiply(beta)
              : curve.fq2().scale(point.x(), beta);
      assertEquals(point.multiply(endomorphism.lambda()), group.affine(x, point.y()));
    }
  }

  @ParameterizedTest
  @EnumSource
  void decomposesIntoShortHalves(Curve curve) {
    Endomorphism endomorphism = Endomorphism.of(curve.g1());
    Decomposition first = endomorphism.basis().getFirst();
    Decomposition second = endomorphism.basis().getLast();
    // Rounding leaves at most half of each basis vector.
    BigInteger bound =
        first.k1().abs().add(second.k1().abs()).max(first.k2().abs().add(second.k2().abs()));
    assertTrue(bound.shiftRight(1).bitLength() <= Endomorphism.HALF_BITS);
    Random random = new Random(1);
    for (int i = -2; i < 100; i++) {
      BigInteger scalar = (i < 3 ? curve.fr().of(i) : curve.fr().random(random)).toBigInteger();
      Decomposition halves = endomorphism.decompose(scalar);
      BigInteger sum = halves.k1().add(halves.k2().multiply(endomorphism.lambda().toBigInteger()));
      assertEquals(scalar, sum.mod(curve.fr().modulus()));
      assertTrue(halves.k1().abs().max(halves.k2().abs()).compareTo(bound.shiftRight(1)) <= 0);
    }
  }
}
