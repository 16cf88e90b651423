package grotto.synthesis.gadget;

import static grotto.api.curve.Curve.BLS12_381;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import grotto.api.circuit.Bit;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.Witness;
import grotto.synthesis.Checker;
import grotto.synthesis.CompiledCircuit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NumbersTest {
  private static final PrimeField FIELD = BLS12_381.fr();

  @Test
  void arithmeticIsCorrectAndConstrained() {
    Circuit circuit =
        cs -> {
          Variable a = cs.secret(7);
          Variable b = cs.secret(-3);
          Variable result = Numbers.multiply(cs, Numbers.add(cs, a, b), Numbers.subtract(cs, a, b));
          cs.enforceEqual(result, sum -> sum.add(40));
        };
    assertThat(GadgetAssertions.isSatisfied(BLS12_381, circuit)).isTrue();
    GadgetAssertions.assertConstrained(BLS12_381, 1, circuit);
  }

  @Test
  void isZeroIsTrueOnlyForZero() {
    for (long x : new long[] {0, 1, -1, 5}) {
      assertThat(
              GadgetAssertions.runSatisfied(BLS12_381, cs -> Numbers.isZero(cs, cs.secret(x)))
                  .value())
          .isEqualTo(x == 0);
    }
    GadgetAssertions.assertConstrained(BLS12_381, 1, cs -> Numbers.isZero(cs, cs.secret(5)));
  }

  @Test
  void selectReturnsTheIndexedChoice() {
    List<Element> choices = LongStream.range(10, 18).mapToObj(FIELD::of).toList();
    for (int i = 0; i < choices.size(); i++) {
      int index = i;
      Variable chosen =
          GadgetAssertions.runSatisfied(
              BLS12_381,
              cs -> Numbers.select(cs, Numbers.secret(cs, choices), Bits.secret(cs, index, 3)));
      assertThat(chosen.value()).isEqualTo(choices.get(index));
    }
  }

  @Test
  void splitIsARangeCheck() {
    assertThat(GadgetAssertions.isSatisfied(BLS12_381, cs -> Bits.split(cs, cs.secret(255), 8)))
        .isTrue();
    assertThat(GadgetAssertions.isSatisfied(BLS12_381, cs -> Bits.split(cs, cs.secret(256), 8)))
        .isFalse();
    assertThat(GadgetAssertions.isSatisfied(BLS12_381, cs -> Bits.split(cs, cs.secret(-1), 254)))
        .isFalse();
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> GadgetAssertions.isSatisfied(BLS12_381, cs -> Bits.split(cs, cs.secret(0), 255)));
  }

  @ParameterizedTest
  @EnumSource
  void aFullSplitAcceptsTheLargestElementButNotTheModulus(Curve curve) {
    BigInteger modulus = curve.fr().modulus();
    Circuit circuit = cs -> Bits.split(cs, cs.secret(-1));
    CompiledCircuit compiled = CompiledCircuit.compile(curve, circuit);
    assertThat(compiled.check(circuit)).isEmpty();

    // The bits of p - 1 with the lowest one set encode p, which is 0 in the field.
    Witness valid = compiled.witness(circuit);
    List<Element> modified =
        new ArrayList<>(LongStream.range(0, valid.size()).mapToObj(valid::get).toList());
    modified.set(1, curve.fr().zero());
    modified.set(2, curve.fr().one());
    assertThat(
            Checker.violations(compiled.shape(), Witness.of(curve, modified), modulus.bitLength()))
        .extracting(Checker.Violation::row)
        .containsExactly(compiled.shape().rows() - 1);
  }

  @Test
  void packUndoesSplit() {
    Element x = FIELD.of(BigInteger.ONE.shiftLeft(254).subtract(BigInteger.valueOf(12_345)));
    Variable packed =
        GadgetAssertions.runSatisfied(
            BLS12_381, cs -> Bits.pack(cs, Bits.split(cs, cs.secret(x), 254)));
    assertThat(packed.value()).isEqualTo(x);
  }

  @Test
  void aVerifierDerivesTheInputsThatPublishMakes() {
    byte[] message = new byte[32];
    message[0] = (byte) 0x80;
    message[31] = 0x01;
    Circuit circuit = cs -> Bits.publish(cs, Bits.secretBytes(cs, message));
    Witness witness = CompiledCircuit.compile(BLS12_381, circuit).witness(circuit);
    assertThat(Bits.inputsOf(FIELD, message))
        .containsExactly(FIELD.of(1), FIELD.of(2))
        .containsExactly(witness.get(1), witness.get(2));
  }

  @Test
  void wiresDoNotPrintTheirValues() {
    assertThat(new Variable(1, FIELD.of(987)).toString()).doesNotContain("987");
    assertThat(new Bit(1, false, true)).hasToString(new Bit(1, false, false).toString());
  }
}
