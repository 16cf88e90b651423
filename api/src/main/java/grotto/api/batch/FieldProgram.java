package grotto.api.batch;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A straight-line computation in a prime field. Its registers are its inputs and then the result of
 * each instruction; an instruction reads only earlier registers. It is immutable.
 */
public final class FieldProgram {
  /** One instruction. */
  public sealed interface Instruction {}

  /** The product of two registers, plus a constant. */
  public record Product(int left, int right, Element plus) implements Instruction {}

  /** A sum of 1 to {@link #MAX_TERMS} registers, each times its weight. */
  public record Sum(List<Integer> registers, List<Element> weights) implements Instruction {
    /** Checks the number of terms. */
    public Sum {
      registers = List.copyOf(registers);
      weights = List.copyOf(weights);
      if (registers.size() != weights.size() || weights.isEmpty() || weights.size() > MAX_TERMS) {
        throw new IllegalArgumentException(
            "a sum needs 1 to %d registers and as many weights: registers=%d, weights=%d"
                .formatted(MAX_TERMS, registers.size(), weights.size()));
      }
    }
  }

  /** The maximum number of terms in a {@link Sum}. */
  public static final int MAX_TERMS = 64;

  private final PrimeField field;
  private final int inputCount;
  private final List<Instruction> instructions;

  /** For each instruction, the registers that it reads. */
  private final int[][] operands;

  /** For each instruction, its weights or its constant as limbs; none for a constant of zero. */
  private final long[][] constants;

  /** Creates a program of at least one instruction. */
  public FieldProgram(PrimeField field, int inputCount, List<Instruction> instructions) {
    this.field = field;
    this.inputCount = inputCount;
    this.instructions = List.copyOf(instructions);
    operands = new int[instructions.size()][];
    constants = new long[instructions.size()][];
    for (int i = 0; i < operands.length; i++) {
      switch (instructions.get(i)) {
        case Product(int left, int right, Element plus) -> {
          operands[i] = new int[] {left, right};
          constants[i] = toLimbs(plus.isZero() ? List.of() : List.of(plus));
        }
        case Sum(List<Integer> registers, List<Element> weights) -> {
          operands[i] = registers.stream().mapToInt(register -> register).toArray();
          constants[i] = toLimbs(weights);
        }
      }
      for (int register : operands[i]) {
        Objects.checkIndex(register, inputCount + i);
      }
    }
  }

  /** Returns the field. */
  public PrimeField field() {
    return field;
  }

  /** Returns the number of inputs. */
  public int inputCount() {
    return inputCount;
  }

  /** Returns the instructions. */
  public List<Instruction> instructions() {
    return instructions;
  }

  /** Runs the program once. */
  public Result run(List<Element> arguments, boolean traced) {
    if (arguments.size() != inputCount) {
      throw new IllegalArgumentException(
          "got " + arguments.size() + " arguments, expected " + inputCount);
    }
    int limbCount = field.limbCount();
    long[] registers =
        Arrays.copyOf(toLimbs(arguments), (inputCount + operands.length) * limbCount);
    for (int i = 0, out = inputCount * limbCount; i < operands.length; i++, out += limbCount) {
      int[] registerIndices = operands[i];
      if (instructions.get(i) instanceof Sum) {
        field.dotProduct(registers, out, constants[i], registers, registerIndices);
        continue;
      }
      if (registerIndices[0] == registerIndices[1]) {
        field.square(registers, out, registers, registerIndices[0] * limbCount);
      } else {
        field.multiply(
            registers,
            out,
            registers,
            registerIndices[0] * limbCount,
            registers,
            registerIndices[1] * limbCount);
      }
      if (constants[i].length > 0) {
        field.add(registers, out, registers, out, constants[i], 0);
      }
    }
    byte[] trace = new byte[traced ? operands.length * field.byteLength() : 0];
    MemorySegment bytes = MemorySegment.ofArray(trace);
    for (int i = 0; traced && i < operands.length; i++) {
      field.write(bytes, (long) i * field.byteLength(), registers, (inputCount + i) * limbCount);
    }
    return new Result(field.element(registers, registers.length - limbCount), trace);
  }

  private long[] toLimbs(List<Element> values) {
    long[] limbs = new long[values.size() * field.limbCount()];
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i).field() != field) {
        throw new IllegalArgumentException(
            "values[" + i + "] is not in the field of modulus " + field.modulus());
      }
      values.get(i).copyTo(limbs, i * field.limbCount());
    }
    return limbs;
  }

  /**
   * The result of one run.
   *
   * @param last the last instruction's result
   * @param trace every instruction's result in canonical form, or empty if the run was not traced
   */
  @SuppressWarnings("ArrayRecordComponent") // Passed on in bulk, and never compared.
  public record Result(Element last, byte[] trace) {}
}
