package grotto.generator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Writes the unrolled subclasses of {@code grotto.api.field.Limbs}.
 *
 * <p>Products are scanned column by column. A column keeps two sums, {@code low} of its products
 * modulo 2^64 and {@code high} of their parts above one limb, so no product needs a mask or a
 * carry: the low parts add up to {@code low - (high << bits)}.
 */
final class ScalarGenerator {
  private static final String OUT = "long[] out, int o";
  private static final String UNARY = OUT + ", long[] a, int i";
  private static final String BINARY = UNARY + ", long[] b, int j";

  private final int limbs;
  private final int bits;
  private final int words;
  private final String name;
  private final SourceFile file;

  /**
   * A product of two variables; each has a copy, shifted so that the high word is the high part.
   */
  private record Product(String left, String right) {}

  private ScalarGenerator(int limbs, int bits) {
    this.limbs = limbs;
    this.bits = bits;
    this.words = limbs * bits / Long.SIZE;
    this.name = "Limbs" + limbs + "x" + bits;
    this.file = new SourceFile("grotto.api.field", name);
  }

  public static void main(String[] arguments) throws IOException {
    SourceFile.writeAll(
        Path.of(arguments[0]),
        List.of(new ScalarGenerator(5, 52).source(), new ScalarGenerator(7, 55).source()));
  }

  private SourceFile source() {
    file.line("import java.lang.foreign.MemorySegment;");
    file.line("final class %s extends Limbs {", name);
    file.line("private static final long MASK = (1L << %d) - 1;", bits);
    eachLimb("private final long p#, p#R;");
    file.line("%s(java.math.BigInteger modulus) {", name);
    file.line("super(modulus, %d, %d);", limbs, bits);
    eachLimb("p# = limb(modulus, #); p#R = p# << " + rightShift() + ";");
    file.line("}");
    method("void add(" + BINARY + ")", this::add);
    method("void subtract(" + BINARY + ")", this::subtract);
    method("void multiply(" + BINARY + ")", this::multiply);
    method("void square(" + UNARY + ")", this::square);
    method("void dot(" + OUT + ", long[] a, long[] b, int[] indices, int from, int to)", this::dot);
    method("boolean unpack(" + OUT + ", MemorySegment bytes, long offset)", this::unpack);
    method("void reduceAndPack(MemorySegment bytes, long offset, long[] a, int i)", this::pack);
    file.line("}");
    return file;
  }

  private void method(String signature, Runnable body) {
    file.line("@Override %s {", signature);
    body.run();
    file.line("}");
  }

  private void add() {
    file.line("long t = 0;");
    eachLimb("t = (t >> " + bits + ") + a[i + #] + b[j + #] - p#; long r# = t & MASK;");
    addModulusIfNegative();
    eachLimb("out[o + #] = r#;");
  }

  private void subtract() {
    file.line("long t = 0;");
    eachLimb("t = (t >> " + bits + ") + a[i + #] - b[j + #]; long r# = t & MASK;");
    addModulusIfNegative();
    eachLimb("out[o + #] = r#;");
  }

  private void multiply() {
    loadOperands();
    reduce(k -> "0", this::products);
    eachLimb("out[o + #] = r#;");
  }

  private void square() {
    eachLimb(
        "long a# = a[i + #], a#L = a# << " + leftShift() + ", a#R = a# << " + rightShift() + ";");
    eachLimb("long d# = a# << 1, d#L = a#L << 1;");
    reduce(
        k -> "0",
        k -> {
          List<Product> column = new ArrayList<>();
          for (int x = Math.max(0, k - limbs + 1); 2 * x <= k; x++) {
            column.add(new Product((2 * x == k ? "a" : "d") + x, "a" + (k - x)));
          }
          return column;
        });
    eachLimb("out[o + #] = r#;");
  }

  private void dot() {
    for (int k = 0; k < 2 * limbs; k++) {
      file.line("long c%d = 0;", k);
    }
    file.line("for (int k = from; k < to; k++) {");
    file.line("int i = k * %1$d, j = indices[k] * %1$d;", limbs);
    file.line("long low, high;");
    loadOperands();
    for (int k = 0; k < 2 * limbs - 1; k++) {
      sumColumn(products(k));
      file.line("c%d += low - (high << %d); c%d += high;", k, bits, k + 1);
    }
    file.line("}");
    reduce(k -> "c" + k, k -> List.of());
    eachLimb("out[o + #] = r#;");
  }

  private void unpack() {
    for (int w = 0; w < words; w++) {
      file.line("long w%d = bytes.get(WORD, offset + %d);", w, w * Long.BYTES);
    }
    for (int k = 0; k < limbs; k++) {
      file.line("long r%d = (%s) & MASK;", k, bitsAt(k * bits, bits, "w", Long.SIZE, words));
    }
    eachLimb("out[o + #] = r#;");
    file.line("long t = 0;");
    eachLimb("t = (t >> " + bits + ") + r# - p#;");
    file.line("return t < 0;");
  }

  private void pack() {
    reduce(k -> k < limbs ? "a[i + " + k + "]" : "0", k -> List.of());
    for (int w = 0; w < words; w++) {
      String word = bitsAt(w * Long.SIZE, Long.SIZE, "r", bits, limbs);
      file.line("bytes.set(WORD, offset + %d, %s);", w * Long.BYTES, word);
    }
  }

  /** An expression whose low {@code length} bits start at {@code start} of a row of variables. */
  private static String bitsAt(int start, int length, String row, int width, int count) {
    List<String> parts = new ArrayList<>();
    for (int k = start / width; k < count && k * width < start + length; k++) {
      int shift = k * width - start;
      parts.add(row + k + (shift < 0 ? " >>> " + -shift : " << " + shift));
    }
    return String.join(" | ", parts);
  }

  private void loadOperands() {
    eachLimb("long a# = a[i + #], a#L = a# << " + leftShift() + ";");
    eachLimb("long b# = b[j + #], b#R = b# << " + rightShift() + ";");
  }

  private List<Product> products(int column) {
    return diagonal("a", "b", column, limbs);
  }

  private List<Product> diagonal(String left, String right, int column, int leftLimit) {
    List<Product> products = new ArrayList<>();
    for (int x = Math.max(0, column - limbs + 1); x <= column && x < leftLimit; x++) {
      products.add(new Product(left + x, right + (column - x)));
    }
    return products;
  }

  /** Montgomery reduction of the given columns, which must stay below p·R, into r0, r1, ... */
  private void reduce(IntFunction<String> addend, IntFunction<List<Product>> products) {
    file.line("long t = 0, low, high;");
    for (int k = 0; k < 2 * limbs; k++) {
      List<Product> column = new ArrayList<>(products.apply(k));
      column.addAll(diagonal("m", "p", k, Math.min(k, limbs)));
      sumColumn(column);
      file.line("t += low + %s;", addend.apply(k));
      if (k < limbs) {
        file.line(
            "long m%1$d = t * negativeInverse & MASK, m%1$dL = m%1$d << %2$d;", k, leftShift());
        file.line("t += m%1$d * p0; high += Math.multiplyHigh(m%1$dL, p0R);", k);
      } else {
        file.line("t -= p%1$d; long r%1$d = t & MASK;", k - limbs);
      }
      file.line("t = (t - (high << %1$d) >> %1$d) + high;", bits);
    }
    addModulusIfNegative();
  }

  private void sumColumn(List<Product> column) {
    file.line("low = 0; high = 0;");
    for (Product product : column) {
      file.line(
          "low += %1$s * %2$s; high += Math.multiplyHigh(%1$sL, %2$sR);",
          product.left(), product.right());
    }
  }

  private void addModulusIfNegative() {
    file.line("long negative = t >> 63; t = 0;");
    eachLimb("t = (t >> " + bits + ") + r# + (p# & negative); r# = t & MASK;");
  }

  private int leftShift() {
    return (Long.SIZE - bits) / 2;
  }

  private int rightShift() {
    return Long.SIZE - bits - leftShift();
  }

  private void eachLimb(String template) {
    for (int k = 0; k < limbs; k++) {
      file.line("%s", template.replace("#", Integer.toString(k)));
    }
  }
}
