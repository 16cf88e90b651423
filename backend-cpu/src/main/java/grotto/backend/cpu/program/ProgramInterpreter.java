package grotto.backend.cpu.program;

import static grotto.backend.cpu.field.Batches.LANES;

import grotto.api.batch.FieldProgram;
import grotto.api.batch.FieldProgram.Product;
import grotto.api.batch.FieldProgram.Result;
import grotto.api.batch.FieldProgram.Sum;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.LimbRepresentation;
import grotto.backend.cpu.field.TransposeBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One thread's memory for a program: a block for each register, in Montgomery form. */
final class ProgramInterpreter {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** A program with its constants as limbs and its registers as addresses. Threads share it. */
  static final class Code {
    private final FieldProgram program;
    private final Arithmetic arithmetic;
    private final int[][] operands;

    /** A sum's weights, or a block of a product's constant, which is empty for zero. */
    private final double[][] constants;

    Code(FieldProgram program, Arithmetic arithmetic) {
      this.program = program;
      this.arithmetic = arithmetic;
      LimbRepresentation representation = arithmetic.representation();
      operands = new int[program.instructions().size()][];
      constants = new double[operands.length][];
      Map<List<Element>, double[]> weights = new HashMap<>();
      for (int i = 0; i < operands.length; i++) {
        List<Integer> registers;
        switch (program.instructions().get(i)) {
          case Product(int left, int right, Element plus) -> {
            registers = List.of(left, right);
            constants[i] = plus.isZero() ? new double[0] : representation.factor(plus);
          }
          case Sum sum -> {
            registers = sum.registers();
            constants[i] = weights.computeIfAbsent(sum.weights(), representation::weights);
          }
        }
        operands[i] = registers.stream().mapToInt(r -> r * representation.blockSize()).toArray();
      }
    }
  }

  private final Code code;
  private final PrimeField field;
  private final int inputCount;
  private final int instructionCount;
  private final Batches batches;
  private final TransposeBuffer transposer;
  private final int firstResult;
  private final int constant;
  private final int toMontgomery;
  private final int fromMontgomery;

  ProgramInterpreter(Code code) {
    this.code = code;
    field = code.program.field();
    inputCount = code.program.inputCount();
    instructionCount = code.operands.length;
    batches = new Batches(code.arithmetic);
    // The registers come first, so that the code's addresses are the same in every interpreter.
    firstResult = batches.block(batches.reserve(inputCount + instructionCount), inputCount);
    constant = batches.reserve(1);
    toMontgomery =
        batches.reserve(batches.representation().factor(batches.representation().montgomery()));
    fromMontgomery =
        batches.reserve(
            batches.representation().factor(batches.representation().inverseMontgomery()));
    transposer = new TransposeBuffer(batches, 1, LANES * Math.max(inputCount, instructionCount));
  }

  /** Runs up to {@link Batches#LANES} sets of arguments. */
  List<Result> run(List<List<Element>> lanes, boolean traced) {
    load(lanes);
    for (int i = 0; i < instructionCount; i++) {
      int out = batches.block(firstResult, i);
      int[] operands = code.operands[i];
      if (code.program.instructions().get(i) instanceof Sum) {
        batches.dot(out, operands, code.constants[i], 1);
        continue;
      }
      batches.multiply(out, operands[0], operands[1], 1);
      if (code.constants[i].length > 0) {
        batches.put(constant, code.constants[i]);
        batches.combine(out, out, 1, constant, 0, constant, 1);
      }
    }
    int count = traced ? instructionCount : 1;
    int first = batches.block(firstResult, instructionCount - count);
    batches.scale(first, first, fromMontgomery, count);
    batches.reduce(first, count);
    transposer.pack(first, 0, 0, count);
    List<Result> results = new ArrayList<>(lanes.size());
    for (int lane = 0; lane < lanes.size(); lane++) {
      byte[] bytes = bytesOf(lane, count);
      Element last =
          field.read(MemorySegment.ofArray(bytes), bytes.length - field.byteLength()).orElseThrow();
      results.add(new Result(last, traced ? bytes : new byte[0]));
    }
    return results;
  }

  /** Unused lanes keep the canonical values of the previous run. */
  private void load(List<List<Element>> lanes) {
    byte[] bytes = new byte[field.byteLength()];
    MemorySegment canonical = MemorySegment.ofArray(bytes);
    for (int lane = 0; lane < lanes.size(); lane++) {
      if (lanes.get(lane).size() != inputCount) {
        throw new IllegalArgumentException(
            "got " + lanes.get(lane).size() + " arguments, expected " + inputCount);
      }
      for (int i = 0; i < inputCount; i++) {
        field.write(canonical, 0, lanes.get(lane).get(i));
        for (int word = 0; word < bytes.length / Long.BYTES; word++) {
          transposer.setWord(i * LANES + lane, word, (long) WORD.get(bytes, word * Long.BYTES));
        }
      }
    }
    transposer.unpack(0, 0, inputCount);
    batches.scale(0, 0, toMontgomery, inputCount);
  }

  /** One lane of the first {@code count} packed blocks. */
  private byte[] bytesOf(int lane, int count) {
    int words = batches.representation().words();
    byte[] bytes = new byte[count * field.byteLength()];
    for (int word = 0; word < words; word++) {
      for (int i = 0; i < count; i++) {
        WORD.set(bytes, (i * words + word) * Long.BYTES, transposer.word(i * LANES + lane, word));
      }
    }
    return bytes;
  }
}
