package grotto.api.field;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class FieldTest {
  static Stream<PrimeField> fields() {
    return Arrays.stream(Curve.values()).flatMap(curve -> Stream.of(curve.fr(), curve.fq()));
  }

  /** Values on either side of every limb and word boundary, from both ends, and random ones. */
  private static List<BigInteger> samples(BigInteger p) {
    List<BigInteger> samples = new ArrayList<>();
    for (int step : new int[] {52, 55, 64}) {
      for (int bit = 0; bit < p.bitLength(); bit += step) {
        BigInteger power = ONE.shiftLeft(bit);
        samples.addAll(List.of(power, power.subtract(ONE), p.subtract(power)));
      }
    }
    Random random = new Random(1);
    Stream.generate(() -> new BigInteger(512, random).mod(p)).limit(30).forEach(samples::add);
    return samples;
  }

  @ParameterizedTest
  @MethodSource("fields")
  void agreesWithBigInteger(PrimeField field) {
    BigInteger p = field.modulus();
    BigInteger inverseRadix = ONE.shiftLeft(field.limbCount() == 5 ? 260 : 385).modInverse(p);
    List<BigInteger> values = new ArrayList<>(samples(p));
    samples(p).forEach(limbs -> values.add(limbs.multiply(inverseRadix).mod(p)));
    for (BigInteger a : values) {
      Element x = field.of(a);
      assertThat(x.square().toBigInteger()).isEqualTo(a.pow(2).mod(p));
      for (BigInteger b : values) {
        Element y = field.of(b);
        assertThat(List.of(x.add(y), x.subtract(y), x.multiply(y)))
            .map(Element::toBigInteger)
            .isEqualTo(List.of(a.add(b).mod(p), a.subtract(b).mod(p), a.multiply(b).mod(p)));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("fields")
  void innerProductHoldsAtItsLongestAndLargest(PrimeField field) {
    BigInteger p = field.modulus();
    BigInteger inverseRadix = ONE.shiftLeft(field.limbCount() == 5 ? 260 : 385).modInverse(p);
    for (BigInteger limbs : samples(p)) {
      BigInteger value = limbs.multiply(inverseRadix);
      for (int count : new int[] {16, 32, 64, 65}) {
        long[] run = new long[count * field.limbCount()];
        for (int k = 0; k < count; k++) {
          field.reduce(value).copyTo(run, k * field.limbCount());
        }
        field.dotProduct(run, 0, run, run, new int[count]);
        assertThat(field.element(run, 0))
            .isEqualTo(field.reduce(value.pow(2).multiply(BigInteger.valueOf(count))));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("fields")
  void bytesAreLittleEndianAndCanonical(PrimeField field) {
    for (BigInteger value : samples(field.modulus())) {
      byte[] written = new byte[field.byteLength()];
      field.write(MemorySegment.ofArray(written), 0, field.of(value));
      assertThat(written).isEqualTo(littleEndian(value, field));
      assertThat(field.read(MemorySegment.ofArray(written), 0)).contains(field.of(value));
    }
    for (BigInteger tooLarge : List.of(field.modulus(), ONE.negate())) {
      assertThat(field.read(MemorySegment.ofArray(littleEndian(tooLarge, field)), 0)).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void extensionFollowsItsDefinition(Curve curve) {
    Random random = new Random(2);
    QuadraticField fq2 = curve.fq2();
    for (int round = 0; round < 20; round++) {
      Element a = curve.fq().random(random);
      Element b = round < 4 ? curve.fq().zero() : curve.fq().random(random);
      Element c = curve.fq().random(random);
      Element x = fq2.of(a, b);
      assertThat(x.multiply(fq2.of(c, a)))
          .isEqualTo(fq2.of(a.multiply(c).subtract(b.multiply(a)), a.square().add(b.multiply(c))));
      assertThat(x.multiply(x.inverse())).isEqualTo(fq2.one());
      assertThat(fq2.squareRoot(x.square()).orElseThrow()).isIn(x, x.negate());
      assertThat(fq2.squareRoot(x.multiply(x).multiply(curve.xi()))).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("fields")
  void ofRejectsValuesThatReduceAccepts(PrimeField field) {
    BigInteger p = field.modulus();
    assertThat(field.of(p.subtract(ONE))).isEqualTo(field.of(-1));
    for (BigInteger alias : List.of(p, p.add(BigInteger.TWO), ONE.negate(), ONE.shiftLeft(600))) {
      assertThatThrownBy(() -> field.of(alias))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("out of range");
      assertThat(field.reduce(alias).toBigInteger()).isEqualTo(alias.mod(p));
    }
  }

  @Test
  void fieldsDoNotMix() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Curve.BN254.fr().one().add(Curve.BN254.fq().one()));
  }

  private static byte[] littleEndian(BigInteger value, PrimeField field) {
    byte[] bytes = new byte[field.byteLength()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = value.shiftRight(8 * i).byteValue();
    }
    return bytes;
  }
}
