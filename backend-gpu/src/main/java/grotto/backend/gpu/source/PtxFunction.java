package grotto.backend.gpu.source;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A C function whose body is one block of inline PTX. The compiler cannot then insert code between
 * two instructions that share the carry flag. A value is the text of a register or of a constant,
 * and each register is written once.
 */
final class PtxFunction {
  /** A value that is known to be zero. */
  static final String ZERO = "0";

  private final List<String> inputs = new ArrayList<>();
  private final List<String> outputs;
  private final List<String> lines = new ArrayList<>();
  private int registers;

  /** Starts a function that assigns the C expressions {@code outputs}. */
  PtxFunction(List<String> outputs) {
    this.outputs = outputs;
  }

  /** Returns the C expressions for the words of a variable of type {@code fp}. */
  static List<String> words(String variable, int count) {
    return IntStream.range(0, count).mapToObj(i -> variable + ".w[" + i + "]").toList();
  }

  /** Declares the C expressions {@code words} as inputs and returns their PTX operands. */
  List<String> input(List<String> words) {
    int first = outputs.size() + inputs.size();
    inputs.addAll(words);
    return IntStream.range(first, first + words.size()).mapToObj(i -> "%" + i).toList();
  }

  /** Adds an instruction on 32-bit words and returns its result. */
  String emit(String opcode, String... operands) {
    String result = "t" + registers++;
    lines.add(opcode + " " + result + ", " + String.join(", ", operands) + ";");
    return result;
  }

  /** Returns the low and high words of a product. */
  List<String> multiplyWide(String a, String b) {
    List<String> halves = List.of("t" + registers++, "t" + registers++);
    lines.add("mul.wide.u32 product, " + a + ", " + b + ";");
    lines.add("mov.b64 {" + String.join(", ", halves) + "}, product;");
    return halves;
  }

  /** Adds or subtracts numbers of equal length, and leaves the carry flag set. */
  List<String> chain(String operation, List<String> a, List<String> b) {
    List<String> result = new ArrayList<>();
    for (int i = 0; i < a.size(); i++) {
      result.add(emit(operation + (i == 0 ? ".cc.u32" : "c.cc.u32"), a.get(i), b.get(i)));
    }
    return result;
  }

  /** Returns the C text of a function whose result is the variable {@code r}. */
  String finish(String resultType, String signature, List<String> results) {
    for (int i = 0; i < outputs.size(); i++) {
      lines.add("mov.u32 %" + i + ", " + results.get(i) + ";");
    }
    return """
    INLINE %1$s %2$s {
      %1$s r;
      asm("{ .reg .u32 t<%3$d>; .reg .u64 product;\\n"
    %4$s
          "}"
          : %5$s
          : %6$s);
      return r;
    }
    """
        .formatted(
            resultType,
            signature,
            registers,
            lines.stream().map(line -> "      \"" + line + "\\n\"").collect(joining("\n")),
            outputs.stream().map(word -> "\"=r\"(" + word + ")").collect(joining(", ")),
            inputs.stream().map(word -> "\"r\"(" + word + ")").collect(joining(", ")));
  }
}
