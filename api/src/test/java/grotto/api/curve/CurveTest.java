package grotto.api.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CurveTest {
  static Stream<Group> groups() {
    return Arrays.stream(Curve.values()).flatMap(curve -> Stream.of(curve.g1(), curve.g2()));
  }

  @Test
  void derivedConstantsAreThePublishedOnes() {
    assertThat(Curve.BN254.fq().modulus())
        .isEqualTo("21888242871839275222246405745257275088696311157297823662689037894645226208583");
    assertThat(Curve.BN254.fr().rootOfUnity(5, 28))
        .hasToString(
            "19103219067921713944291392827692070036145651957329286315305642004821462161904");
    assertThat(Curve.BLS12_381.fq().modulus().toString(16))
        .startsWith("1a0111ea397fe69a4b1ba7b6434bacd7")
        .endsWith("1eabfffeb153ffffb9feffffffffaaab");
    assertThat(Curve.BLS12_381.fr().rootOfUnity(7, 32).toBigInteger().toString(16))
        .isEqualTo("16a2a19edfe81f20d09b681922c813b4b63683508c2280b93829971f439f0d2b");
  }

  @ParameterizedTest
  @MethodSource("groups")
  void generatorHasOrderR(Group group) {
    Point g = group.generator();
    assertThat(g.isOnCurve()).isTrue();
    assertThat(g.multiply(group.curve().fr().modulus()).isInfinity()).isTrue();
    assertThat(g.multiply(group.curve().fr().of(-1))).isEqualTo(g.negate()).isNotEqualTo(g);
    assertThat(g.twice().add(g.twice())).isEqualTo(g.multiply(BigInteger.valueOf(4)));
  }

  @ParameterizedTest
  @MethodSource("groups")
  void mostCurvePointsAreOutsideTheSubgroupUnlessItIsTheWholeCurve(Group group) {
    Element x = group.field().zero();
    Optional<Element> y = Optional.empty();
    while (y.isEmpty()) {
      x = x.add(group.field().one());
      y = group.field().squareRoot(x.pow(3).add(group.b()));
    }
    Point point = group.affine(x, y.orElseThrow());
    assertThat(point.isOnCurve()).isTrue();
    assertThat(point.isInSubgroup()).isEqualTo(group == Curve.BN254.g1());
  }

  @ParameterizedTest
  @MethodSource("groups")
  void arraysKeepPointsAndNameCorruptOnes(Group group) {
    for (Layout layout : Layout.values()) {
      PointArray array = PointArray.allocate(group, layout, 2, Arena.ofAuto());
      array.set(0, group.infinity());
      array.set(1, group.generator().twice());
      assertThat(array.get(0).isInfinity()).isTrue();
      assertThat(array.get(1)).isEqualTo(group.generator().twice());
      array.bytes().asSlice(group.pointBytes() + 9, 2).fill((byte) 1);
      assertThatExceptionOfType(InvalidPointException.class)
          .isThrownBy(() -> array.get(1))
          .withMessageContaining("point 1");
    }
  }

  @Test
  void bigEndianPutsC1First() {
    Group g2 = Curve.BLS12_381.g2();
    PointArray array = PointArray.allocate(g2, Layout.BIG_ENDIAN, 1, Arena.ofAuto());
    array.set(0, g2.generator());
    assertThat(HexFormat.of().formatHex(array.bytes().toArray(JAVA_BYTE)))
        .startsWith("13e02b6052719f60")
        .endsWith("e193548608b82801");
  }
}
