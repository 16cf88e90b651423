package grotto.backend.gpu.source;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Runs the few PTX instructions that the generator uses, as NVIDIA's manual defines them. */
final class PtxInterpreter {
  private static final Pattern INSTRUCTION = Pattern.compile("(?m)^ +\"([a-z].*);\\\\n\"$");
  private static final long WORD = 0xffffffffL;

  private final List<String[]> instructions;
  private final int outputs;
  private final Map<String, Long> registers = new HashMap<>();
  private long carry;

  /** Finds a function in a header. */
  PtxInterpreter(String header, String function) {
    int start = header.indexOf(function + "(");
    String text = header.substring(start, header.indexOf("return", start));
    instructions =
        INSTRUCTION.matcher(text).results().map(line -> line.group(1).split("[ ,{}]+")).toList();
    outputs = (int) Pattern.compile("\"=r\"").matcher(text).results().count();
  }

  /** Returns all the output words as one number, given inputs of {@code words} words each. */
  BigInteger run(int words, BigInteger... inputs) {
    registers.clear();
    carry = 1;
    for (int i = 0; i < words * inputs.length; i++) {
      long word = inputs[i / words].shiftRight(i % words * Integer.SIZE).longValue() & WORD;
      registers.put("%" + (outputs + i), word);
    }
    instructions.forEach(this::execute);
    BigInteger result = BigInteger.ZERO;
    for (int i = outputs - 1; i >= 0; i--) {
      result = result.shiftLeft(Integer.SIZE).add(BigInteger.valueOf(registers.get("%" + i)));
    }
    return result;
  }

  private void execute(String[] parts) {
    String opcode = parts[0];
    if (opcode.equals("mov.b64")) {
      registers.put(parts[1], value(parts[3]) & WORD);
      registers.put(parts[2], value(parts[3]) >>> Integer.SIZE);
      return;
    }
    long[] in = Arrays.stream(parts, 2, parts.length).mapToLong(this::value).toArray();
    long result =
        switch (opcode.replace(".cc", "").replaceAll("\\.[ub]32$", "")) {
          case "mov" -> in[0];
          case "not" -> ~in[0];
          case "shf.l.wrap" -> (in[1] << Integer.SIZE | in[0]) << in[2] >>> Integer.SIZE;
          case "add" -> in[0] + in[1];
          case "addc" -> in[0] + in[1] + carry;
          case "sub" -> in[0] - in[1];
          case "subc" -> in[0] - in[1] - carry;
          case "mul.lo", "mul.wide" -> in[0] * in[1];
          case "mad.lo" -> (in[0] * in[1] & WORD) + in[2];
          case "madc.lo" -> (in[0] * in[1] & WORD) + in[2] + carry;
          case "madc.hi" -> ((in[0] * in[1]) >>> Integer.SIZE) + in[2] + carry;
          default -> throw new IllegalArgumentException(opcode);
        };
    if (opcode.contains(".cc")) {
      carry = result >>> Integer.SIZE & 1;
    }
    registers.put(parts[1], opcode.contains(".wide") ? result : result & WORD);
  }

  private long value(String operand) {
    return Character.isDigit(operand.charAt(0)) ? Long.decode(operand) : registers.get(operand);
  }
}
