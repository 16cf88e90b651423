package grotto.prover.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.prover.InvalidPoints;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubgroupsTest {
  private final SplittableRandom random = new SplittableRandom(1);

  static Stream<Group> groups() {
    return Stream.of(Curve.values()).flatMap(curve -> Stream.of(curve.g1(), curve.g2()));
  }

  @ParameterizedTest
  @MethodSource("groups")
  void agreesWithMultiplyingByTheOrder(Group group) {
    assertThat(Subgroups.isInSubgroup(group.infinity())).isTrue();
    assertThat(Subgroups.isInSubgroup(InvalidPoints.offCurve(group))).isFalse();
    for (int i = 0; i < 10; i++) {
      Point member = group.generator().multiply(group.curve().fr().random(random));
      Point curvePoint = InvalidPoints.onCurve(group, random);
      assertThat(Subgroups.isInSubgroup(member)).isTrue();
      assertThat(Subgroups.isInSubgroup(curvePoint)).isEqualTo(curvePoint.isInSubgroup());
    }
  }

  /**
   * A shortcut that is unsound misses one prime of the cofactor, which random points never show.
   */
  @ParameterizedTest
  @CsvSource({
    "BLS12_381, 1, 3 11 10177 859267 52437899",
    "BLS12_381, 2, 13 23 2713 11953 262069",
    "BN254, 2, 10069 5864401 1875725156269"
  })
  void rejectsAComponentOfEachSmallOrder(Curve curve, int degree, String primes) {
    Group group = degree == 1 ? curve.g1() : curve.g2();
    for (BigInteger prime : Stream.of(primes.split(" ")).map(BigInteger::new).toList()) {
      BigInteger rest = cofactor(curve, degree).multiply(curve.fr().modulus());
      while (rest.mod(prime).signum() == 0) {
        rest = rest.divide(prime);
      }
      Point small = group.infinity();
      while (small.isInfinity()) {
        small = InvalidPoints.onCurve(group, random).multiply(rest);
      }
      assertThat(small.multiply(prime.pow(2)).isInfinity()).isTrue();
      assertThat(Subgroups.isInSubgroup(small)).isFalse();
      assertThat(Subgroups.isInSubgroup(small.add(group.generator()))).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 2100})
  void findsPointsWhoseComponentsOfOrderThreeCancel(int count) {
    Group g1 = Curve.BLS12_381.g1();
    Point orderThree = g1.affine(g1.field().zero(), g1.field().one().twice());
    List<Point> points =
        new ArrayList<>(
            Stream.iterate(g1.infinity(), point -> point.add(g1.generator()))
                .limit(count)
                .toList());
    assertThat(Subgroups.findFirstOutside(points)).isEmpty();
    points.set(count - 1, points.getLast().add(orderThree));
    points.set(33, points.get(33).subtract(orderThree));
    assertThat(Subgroups.findFirstOutside(points)).hasValue(33);
  }

  private static BigInteger cofactor(Curve curve, int degree) {
    if (curve == Curve.BN254) {
      return curve.fq().modulus().shiftLeft(1).subtract(curve.fr().modulus());
    }
    int[] coefficients =
        degree == 1 ? new int[] {3, -6, 3} : new int[] {1, -4, 5, 0, -4, 6, -4, -4, 13};
    BigInteger value = BigInteger.ZERO;
    for (int coefficient : coefficients) {
      value = value.multiply(curve.seed()).add(BigInteger.valueOf(coefficient));
    }
    return value.divide(BigInteger.valueOf(9));
  }
}
