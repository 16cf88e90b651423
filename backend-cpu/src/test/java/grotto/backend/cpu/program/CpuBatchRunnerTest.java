package grotto.backend.cpu.program;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.batch.FieldProgram;
import grotto.api.batch.FieldProgram.Instruction;
import grotto.api.batch.FieldProgram.Product;
import grotto.api.batch.FieldProgram.Result;
import grotto.api.batch.FieldProgram.Sum;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.KernelMode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CpuBatchRunnerTest {
  private static final int INPUTS = 3;

  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource
  void lanesAgreeWithSingleRuns(KernelMode mode) {
    for (Curve curve : Curve.values()) {
      List<Element> values = edgeCaseValues(curve.fr());
      FieldProgram program = new FieldProgram(curve.fr(), INPUTS, instructions(values));
      for (int lanes : new int[] {0, 2, 8, 9, 19}) {
        List<List<Element>> arguments =
            Stream.generate(() -> sample(values, INPUTS)).limit(lanes).toList();
        for (boolean traced : new boolean[] {true, false}) {
          List<Result> results = CpuBatchRunner.prepare(program, mode).run(arguments, traced);
          assertThat(results).hasSize(lanes);
          for (int lane = 0; lane < lanes; lane++) {
            Result expected = program.run(arguments.get(lane), traced);
            assertThat(results.get(lane).last()).isEqualTo(expected.last());
            assertThat(results.get(lane).trace()).isEqualTo(expected.trace());
          }
        }
      }
    }
  }

  /** Includes the values whose balanced limbs are all at their bound in Montgomery form. */
  private List<Element> edgeCaseValues(PrimeField field) {
    BigInteger limbs = BigInteger.ZERO;
    for (int j = 1; j <= 5; j++) {
      limbs =
          limbs
              .add(BigInteger.ONE.shiftLeft(44 * j - 1))
              .subtract(BigInteger.ONE.shiftLeft(44 * j - 44));
    }
    Element extreme =
        field
            .reduce(limbs)
            .multiply(Arithmetic.of(field, KernelMode.SCALAR).representation().inverseMontgomery());
    return List.of(
        extreme, extreme.negate(), field.zero(), field.one(), field.of(-1), field.random(random));
  }

  private List<Instruction> instructions(List<Element> values) {
    List<Instruction> instructions = new ArrayList<>();
    for (Element weight : values) {
      int terms = FieldProgram.MAX_TERMS;
      instructions.add(new Sum(Collections.nCopies(terms, 0), Collections.nCopies(terms, weight)));
    }
    for (int i = 0; i < 10; i++) {
      int registers = INPUTS + instructions.size();
      int terms = 1 + random.nextInt(20);
      instructions.add(
          new Sum(random.ints(terms, 0, registers).boxed().toList(), sample(values, terms)));
      instructions.add(
          new Product(registers, random.nextInt(registers + 1), sample(values, 1).getFirst()));
    }
    return instructions;
  }

  private List<Element> sample(List<Element> values, int count) {
    return random.ints(count, 0, values.size()).mapToObj(values::get).toList();
  }
}
