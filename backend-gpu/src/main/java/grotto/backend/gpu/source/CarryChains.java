package grotto.backend.gpu.source;

import static grotto.backend.gpu.source.PtxFunction.ZERO;
import static grotto.backend.gpu.source.PtxFunction.words;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Generates the PTX form of the functions in {@code limbs.h}. */
final class CarryChains {
  private final Modulus modulus;
  private final int limbs;

  CarryChains(Modulus modulus) {
    this.modulus = modulus;
    this.limbs = modulus.limbs();
  }

  /** Returns the C text of all the functions. */
  String generateHeader() {
    return add()
        + subtract("fp", "limbs_sub", singleWords("r"), singleWords("a"), singleWords("b"))
        + subtract("wide", "wide_sub", doubleWords("r"), doubleWords("a"), doubleWords("b"))
        + multiply()
        + multiplyAndReduce()
        + square()
        + reduce();
  }

  private String add() {
    PtxFunction code = new PtxFunction(singleWords("r"));
    List<String> sum =
        code.chain("add", code.input(singleWords("a")), code.input(singleWords("b")));
    return code.finish("fp", "limbs_add(fp a, fp b)", sum);
  }

  private static String subtract(
      String type, String name, List<String> r, List<String> a, List<String> b) {
    PtxFunction code = new PtxFunction(concat(r, List.of("*borrow")));
    List<String> difference =
        code.chain(
            "sub", concat(code.input(a), List.of(ZERO)), concat(code.input(b), List.of(ZERO)));
    return code.finish(type, "%s(%2$s a, %2$s b, u32* borrow)".formatted(name, type), difference);
  }

  private String multiply() {
    PtxFunction code = new PtxFunction(doubleWords("r"));
    List<String> a = code.input(singleWords("a"));
    List<String> b = code.input(singleWords("b"));
    Columns sum = new Columns(code, List.of(), 2 * limbs);
    for (int column = 0; column < limbs; column++) {
      sum.addRow(column, a, b.get(column));
    }
    return code.finish("wide", "limbs_mul(fp a, fp b)", sum.total(0));
  }

  /** Interleaving the reduction needs half the additions and registers of a separate one. */
  private String multiplyAndReduce() {
    PtxFunction code = new PtxFunction(singleWords("r"));
    List<String> a = code.input(singleWords("a"));
    List<String> b = code.input(singleWords("b"));
    boolean shortRows = modulus.allowsShortRows();
    List<String> start = shortRows ? modulus.words(modulus.shortRowOffset()) : List.of();
    Columns sum = new Columns(code, start, 2 * limbs);
    for (int column = 0; column < limbs; column++) {
      sum.addRow(column, a, b.get(column));
      if (shortRows) {
        sum.cancelByShortRow(column, modulus);
      } else {
        sum.cancel(column, modulus);
      }
    }
    return code.finish("fp", "limbs_mul_reduce(fp a, fp b)", sum.total(limbs));
  }

  /** Twice the products above the diagonal, plus the diagonal. */
  private String square() {
    PtxFunction code = new PtxFunction(doubleWords("r"));
    List<String> a = code.input(singleWords("a"));
    Columns offDiagonal = new Columns(code, List.of(), 2 * limbs);
    for (int i = 0; i < limbs - 1; i++) {
      offDiagonal.addRow(2 * i + 1, a.subList(i + 1, limbs), a.get(i));
    }
    List<String> once = offDiagonal.total(0);
    List<String> twice = new ArrayList<>();
    for (int i = 0; i < 2 * limbs; i++) {
      twice.add(code.emit("shf.l.wrap.b32", i == 0 ? ZERO : once.get(i - 1), once.get(i), "1"));
    }
    List<String> square = new ArrayList<>();
    for (int i = 0; i < 2 * limbs; i++) {
      String opcode = (i == 0 ? "mad" : "madc") + (i % 2 == 0 ? ".lo" : ".hi") + ".cc.u32";
      square.add(code.emit(opcode, a.get(i / 2), a.get(i / 2), twice.get(i)));
    }
    return code.finish("wide", "limbs_sqr(fp a)", square);
  }

  private String reduce() {
    PtxFunction code = new PtxFunction(singleWords("r"));
    Columns sum = new Columns(code, code.input(singleWords("a")), 2 * limbs);
    for (int column = 0; column < limbs; column++) {
      sum.cancel(column, modulus);
    }
    return code.finish("fp", "limbs_reduce(fp a)", sum.total(limbs));
  }

  private List<String> singleWords(String variable) {
    return words(variable, limbs);
  }

  private List<String> doubleWords(String variable) {
    return concat(singleWords(variable + ".low"), singleWords(variable + ".high"));
  }

  private static List<String> concat(List<String> low, List<String> high) {
    return Stream.concat(low.stream(), high.stream()).toList();
  }
}
