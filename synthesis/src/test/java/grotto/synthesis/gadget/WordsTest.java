package grotto.synthesis.gadget;

import static grotto.api.curve.Curve.BN254;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WordsTest {
  /** The rows are recorded bit by bit and the witness word by word, so each checks the other. */
  @Property(tries = 100)
  void operationsAgreeWithJavaForAnyMixOfConstantsAndNegations(
      @ForAll int a, @ForAll int b, @ForAll int c, @ForAll long seed) {
    List<Word> results =
        GadgetAssertions.runSatisfied(
            BN254,
            cs ->
                Words.compute(
                    cs,
                    ops -> {
                      Random kinds = new Random(seed);
                      Word x = ops.word(allocateMixedBits(cs, a, kinds));
                      Word y = ops.word(allocateMixedBits(cs, b, kinds));
                      Word z = ops.word(allocateMixedBits(cs, c, kinds));
                      Word mixed = ops.xor(x.rotateRight(7), y.shiftRight(c));
                      return List.of(
                          ops.xor(mixed, z),
                          ops.choose(x, y, z),
                          ops.majority(mixed, y, z),
                          ops.add(x, mixed, z, Word.constant(-1)));
                    }));
    int mixed = Integer.rotateRight(a, 7) ^ (b >>> c);
    assertThat(results)
        .extracting(Word::value)
        .containsExactly(
            mixed ^ c, (a & b) ^ (~a & c), (mixed & b) ^ (mixed & c) ^ (b & c), a + mixed + c - 1);
  }

  /** The bits of a value, as a random mix of constants, wires and negated wires. */
  private static List<Bit> allocateMixedBits(ConstraintSystem cs, int value, Random random) {
    int constants = random.nextBoolean() ? 0 : random.nextInt();
    int negated = random.nextInt();
    List<Bit> bits = new ArrayList<>();
    for (Bit wire : Bits.secret(cs, value ^ negated, 32)) {
      Bit bit = (negated >>> bits.size() & 1) == 0 ? wire : wire.not();
      bits.add((constants >>> bits.size() & 1) == 0 ? bit : Bit.constant(bit.value()));
    }
    return bits;
  }

  @Test
  void everyAdditionIsConstrainedIncludingTheLast() {
    GadgetAssertions.assertConstrained(
        BN254,
        1,
        cs ->
            Words.compute(
                cs,
                ops -> {
                  Word total = ops.word(Bits.secret(cs, 0x9abc_def1, 32));
                  for (int i = 0; i < 9; i++) {
                    total = ops.add(total, total, Word.constant(i));
                  }
                  return total;
                }));
  }

  @Test
  void anAdditionAfterTheComputationWouldGoUnconstrained() {
    Words escaped = GadgetAssertions.runSatisfied(BN254, cs -> Words.compute(cs, ops -> ops));
    assertThatIllegalStateException().isThrownBy(() -> escaped.add(Word.constant(1)));
  }
}
