package grotto.generator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Writes the CPU backend's subclasses of Kernels, which states each kernel's contract and bounds.
 *
 * <p>Limbs are named variables, but the loop over a product's rows stays a loop: C2 stops inlining,
 * and boxes every vector, in a method of more than a few hundred vector operations.
 */
final class BatchGenerator {
  private final SourceFile out;
  private final String className;
  private final Dialect d;
  private final int limbs;
  private final int width;
  private final int words;
  private final int block;

  private BatchGenerator(Dialect dialect, int limbs, int width) {
    this.className = dialect.prefix + "Kernels" + limbs;
    this.out = new SourceFile("grotto.backend.cpu.field", className);
    this.d = dialect;
    this.limbs = limbs;
    this.width = width;
    this.words = limbs * width / 64;
    this.block = 8 * limbs;
  }

  public static void main(String[] arguments) throws IOException {
    List<SourceFile> sources = new ArrayList<>();
    for (Dialect dialect : Dialect.values()) {
      sources.add(new BatchGenerator(dialect, 6, 44).source());
      sources.add(new BatchGenerator(dialect, 8, 48).source());
    }
    SourceFile.writeAll(Path.of(arguments[0]), sources);
  }

  private SourceFile source() {
    if (d == Dialect.VECTOR) {
      line("import static jdk.incubator.vector.VectorOperators.*");
      line("import jdk.incubator.vector.*");
    }
    open("@SuppressWarnings(\"cast\") final class %s extends Kernels", className);
    if (d == Dialect.VECTOR) {
      line(
          "static final VectorSpecies<Double> DOUBLES = %s.length() > 8 ? %s : %1$s",
          "DoubleVector.SPECIES_PREFERRED", "DoubleVector.SPECIES_512");
      line("static final VectorSpecies<Long> LONGS = DOUBLES.withLanes(long.class)");
    }
    open("%s(LimbRepresentation representation)", className);
    line("super(representation)");
    close();
    multiply();
    multiplySum();
    dot();
    butterflies();
    combine();
    unpack();
    pack();
    close();
    return out;
  }

  private void multiply() {
    kernel("multiply(double[] m, int out, int a, int b, int bStep, int blocks)");
    productConstants();
    forEachLane();
    line("int bAt = b + (i >> 3) * bStep + (i & 7)");
    declare("a", j -> d.load("a + at + " + 8 * j));
    product(() -> accumulate("a", d.load("bAt + row")));
    store("out + at", j -> "low" + j);
    endKernel();
  }

  private void multiplySum() {
    kernel("multiplySum(double[] m, int out, int a, int b, double sign, int c, int e, int blocks)");
    productConstants();
    line("var signs = %s", d.splat("sign"));
    forEachLane();
    declare("a", j -> d.load("a + at + " + 8 * j));
    declare("c", j -> d.load("c + at + " + 8 * j));
    product(
        () -> {
          accumulate("a", d.load("b + at + row"));
          accumulate("c", d.mul(d.load("e + at + row"), "signs"));
        });
    store("out + at", j -> "low" + j);
    endKernel();
  }

  private void dot() {
    kernel("dot(double[] m, int out, int[] addresses, double[] weights, int blocks)");
    productConstants();
    forEachLane();
    product(
        () -> {
          open("for (int k = 0; k < addresses.length; k++)");
          line("int term = addresses[k] + at");
          declare("a", j -> d.load("term + " + 8 * j));
          accumulate("a", d.splat("weights[" + limbs + " * k + (row >> 3)]"));
          close();
        });
    store("out + at", j -> "low" + j);
    endKernel();
  }

  private void butterflies() {
    kernel(
        "butterflies(double[] m, int data, int logHalf, double[] table, int first, int perIndexMask, int blocks)");
    productConstants();
    open("for (int i = 0; i < 8 * blocks; i += %s)", d.lanes);
    line("int group = i >> 3 >> logHalf");
    line("int even = data + ((i >> 3) + (group << logHalf)) * %d + (i & 7)", block);
    line("int odd = even + (%d << logHalf)", block);
    line("int index = (i >> 3) - (group << logHalf)");
    line(
        "int twiddle = (first + ((group & ~perIndexMask) | (index & perIndexMask))) * %d",
        limbs * limbs);
    open("if (table[twiddle] == UNIT_TWIDDLE)");
    declare("low", j -> d.load("odd + " + 8 * j));
    addAndSubtract();
    line("continue");
    close();
    emptyColumns();
    fold("odd", limbs, "table", "twiddle");
    addAndSubtract();
    endKernel();
  }

  private void addAndSubtract() {
    declare("e", j -> d.load("even + " + 8 * j));
    store("even", j -> d.add("e" + j, "low" + j));
    store("odd", j -> d.sub("e" + j, "low" + j));
  }

  private void productConstants() {
    carryConstants();
    line("double[] folds = this.folds");
    line("var zero = %s", d.splat("0.0"));
    line("var pInverse = %s", d.splat("negatedInverse"));
  }

  /** Adding {@code big} rounds to a multiple of 2^width; {@code down} shifts by one limb. */
  private void carryConstants() {
    declare("p", j -> d.splat("modulus[" + j + "]"));
    line("var big = %s", d.splat("0x1.8p" + (width + 52)));
    line("var down = %s", d.splat("0x1p-" + width));
  }

  /**
   * Montgomery's product, into low0, low1, ... The plain product comes first, a row at a time, and
   * its low limbs are stored at the result's address. They are then folded in all at once, since
   * dividing by one limb after another is a chain that leaves the processor half idle.
   */
  private void product(Runnable accumulateRow) {
    emptyColumns();
    line("var limb = zero");
    open("for (int row = 0; row < %d; row += 8)", block);
    line("high%d = big", limbs - 1);
    line("low%d = zero", limbs - 1);
    accumulateRow.run();
    line("t = %s", d.add("high0", "low0"));
    line("limb = %s", d.add("low0", d.sub("high0", "t")));
    line("%s", d.store("out + at + row", "limb"));
    line("low1 = %s", d.mulAdd(d.sub("t", "big"), "down", "low1"));
    for (int j = 1; j < limbs; j++) {
      moveColumn(j, j - 1);
    }
    close();
    for (int j = limbs - 1; j > 0; j--) {
      moveColumn(j - 1, j);
    }
    line("high0 = big");
    line("low0 = limb");
    fold("out + at", limbs - 1, "folds", "0");
  }

  private void moveColumn(int from, int to) {
    line("high%d = high%d", to, from);
    line("low%d = low%d", to, from);
  }

  /** Adds each of some limbs times its own row of a table, then divides by 2^width. */
  private void fold(String address, int rows, String table, String first) {
    open("for (int row = 0; row < %d; row++)", rows);
    line("factor = %s", d.load(address + " + 8 * row"));
    for (int j = 0; j < limbs; j++) {
      line("var w%d = %s", j, d.splat(table + "[" + first + " + " + limbs + " * row + " + j + "]"));
      addProduct(j, j, "w" + j, "factor");
    }
    close();
    divideByLimb();
    balance();
  }

  /**
   * Column j holds (highJ - big) + lowJ. The split of a product by two FMAs is from Emmart, Zheng
   * and Weems (ARITH 2018); here each high part also carries the sum of those before it.
   */
  private void emptyColumns() {
    declare("high", j -> "big");
    declare("low", j -> "zero");
    line("var t = zero");
    line("var factor = zero");
  }

  /** Adds the multiple of p that clears the lowest limb, and moves every column down by one. */
  private void divideByLimb() {
    line("t = %s", d.sub("big", d.mulAdd("low0", "pInverse", "big")));
    line("var q = %s", d.lowPart("low0", "pInverse", "t", width));
    line("low1 = %s", d.mulAdd(d.sub("high0", "big"), "down", "low1"));
    line("low1 = %s", d.mulAdd(d.highPart("q", "p0", "low0", "big"), "down", "low1"));
    for (int j = 1; j < limbs; j++) {
      addProduct(j, j - 1, "q", "p" + j);
    }
  }

  /** Carries all columns but the last, which is empty, into limbs low0, low1, ... in parallel. */
  private void balance() {
    for (int j = 0; j < limbs - 1; j++) {
      if (j > 0) {
        line("low%d = %s", j, d.mulAdd(d.sub("high" + (j - 1), "big"), "down", "low" + j));
      }
      line("var carry%d = %s", j, d.sub(d.add("low" + j, "big"), "big"));
      line("low%d = %s", j, d.sub("low" + j, "carry" + j));
      if (j > 0) {
        line("low%d = %s", j, d.mulAdd("carry" + (j - 1), "down", "low" + j));
      }
    }
    String top = d.add(d.sub("high" + (limbs - 2), "big"), "carry" + (limbs - 2));
    line("low%d = %s", limbs - 1, d.mul(top, "down"));
  }

  private void accumulate(String operand, String factor) {
    line("factor = %s", factor);
    for (int j = 0; j < limbs; j++) {
      addProduct(j, j, operand + j, "factor");
    }
  }

  /** Column {@code to} becomes column {@code from} plus x·y. */
  private void addProduct(int from, int to, String x, String y) {
    line("t = %s", d.mulAdd(x, y, "high" + from));
    String low = d.lowPart(x, y, d.sub("high" + from, "t"), width);
    line("low%d = %s", to, d.add("low" + from, low));
    line("high%d = t", to);
  }

  private void combine() {
    kernel("combine(double[] m, int out, int a, double s, int b, double t, int c, int blocks)");
    carryConstants();
    line("var bFactor = %s", d.splat("s"));
    line("var cFactor = %s", d.splat("t"));
    line("var whole = %s", d.splat("0x1.8p52"));
    line("var reciprocal = %s", d.splat("topReciprocal"));
    forEachLane();
    declare(
        "x", j -> d.mulAdd(d.load("b + at + " + 8 * j), "bFactor", d.load("a + at + " + 8 * j)));
    each(j -> "x" + j + " = " + d.mulAdd(d.load("c + at + " + 8 * j), "cFactor", "x" + j));
    line("var q = %s", d.sub("whole", d.mulAdd("x" + (limbs - 1), "reciprocal", "whole")));
    each(j -> "x" + j + " = " + d.mulAdd("q", "p" + j, "x" + j));
    for (int j = 0; j < limbs - 1; j++) {
      line("var carry%d = %s", j, d.sub(d.add("x" + j, "big"), "big"));
      line("x%d = %s", j, d.sub("x" + j, "carry" + j));
      line("x%d = %s", j + 1, d.mulAdd("carry" + j, "down", "x" + (j + 1)));
    }
    store("out + at", j -> "x" + j);
    endKernel();
  }

  private void unpack() {
    kernel(
        "unpack(double[] m, int out, long[] words, int from, int step, double[] signs, int blocks)");
    line("var mask = %s", d.splatLong("(1L << " + width + ") - 1"));
    line("var exponent = %s", d.splatLong("0x4330000000000000L"));
    line("var offset = %s", d.splat("0x1p52"));
    forEachLane();
    line("int word = from + (i >> 3) * step + (i & 7)");
    line("var sign = %s", d.load("signs", "i"));
    for (int k = 0; k < words; k++) {
      line("var w%d = %s", k, d.loadWord("word + " + 8 * k));
    }
    store(
        "out + at", j -> d.mul(d.sub(d.fromBits(d.or(limbBits(j), "exponent")), "offset"), "sign"));
    endKernel();
  }

  private String limbBits(int limb) {
    int word = limb * width / 64;
    int shift = limb * width % 64;
    String bits = d.shiftRight("w" + word, shift);
    if (shift + width > 64 && word + 1 < words) {
      bits = d.or(bits, d.shiftLeft("w" + (word + 1), 64 - shift));
    }
    return d.and(bits, "mask");
  }

  private void pack() {
    kernel("pack(double[] m, int a, long[] words, int to, int step, int blocks)");
    declare("p", j -> d.splatLong("(long) modulus[" + j + "]"));
    line("var mask = %s", d.splatLong("(1L << " + width + ") - 1"));
    line("var whole = %s", d.splat("0x1.8p52"));
    line("var wholeBits = %s", d.splatLong("0x4338000000000000L"));
    forEachLane();
    line("int word = to + (i >> 3) * step + (i & 7)");
    declare("x", j -> d.sub(d.bitsOf(d.add(d.load("a + at + " + 8 * j), "whole")), "wholeBits"));
    String total = "x0";
    for (int j = 1; j < limbs; j++) {
      total = d.add(d.shiftRightSigned(total, width), "x" + j);
    }
    line("var negative = %s", d.shiftRightSigned(total, 63));
    each(j -> "x" + j + " = " + d.add("x" + j, d.and("p" + j, "negative")));
    for (int j = 0; j < limbs - 1; j++) {
      line("x%d = %s", j + 1, d.add("x" + (j + 1), d.shiftRightSigned("x" + j, width)));
      line("x%d = %s", j, d.and("x" + j, "mask"));
    }
    for (int k = 0; k < words; k++) {
      line("%s", d.storeWord("word + " + 8 * k, wordBits(k)));
    }
    endKernel();
  }

  private String wordBits(int word) {
    int first = 64 * word / width;
    String bits = d.shiftRight("x" + first, 64 * word - first * width);
    for (int j = first + 1; j < limbs && j * width < 64 * (word + 1); j++) {
      bits = d.or(bits, d.shiftLeft("x" + j, j * width - 64 * word));
    }
    return bits;
  }

  private void kernel(String signature) {
    open("@Override void %s", signature);
  }

  private void forEachLane() {
    open("for (int i = 0; i < 8 * blocks; i += %s)", d.lanes);
    line("int at = (i >> 3) * %d + (i & 7)", block);
  }

  private void endKernel() {
    close();
    close();
  }

  private void declare(String name, IntFunction<String> value) {
    each(j -> "var " + name + j + " = " + value.apply(j));
  }

  private void store(String address, IntFunction<String> value) {
    each(j -> d.store(address + " + " + 8 * j, value.apply(j)));
  }

  private void each(IntFunction<String> statement) {
    for (int j = 0; j < limbs; j++) {
      line("%s", statement.apply(j));
    }
  }

  private void open(String format, Object... arguments) {
    out.line(format + " {", arguments);
  }

  private void close() {
    out.line("}");
  }

  private void line(String format, Object... arguments) {
    out.line(format + ";", arguments);
  }
}
