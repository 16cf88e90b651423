package grotto.generator;

/**
 * The source syntax of the operations of a batch kernel: on a vector of lanes, or on a single lane.
 */
enum Dialect {
  VECTOR("Vector", "DOUBLES.length()"),
  SCALAR("Scalar", "1"),
  /** For processors without FMA, on which Math.fma falls back to BigDecimal. */
  PORTABLE("Portable", "1");

  final String prefix;
  final String lanes;

  Dialect(String prefix, String lanes) {
    this.prefix = prefix;
    this.lanes = lanes;
  }

  private String format(String vector, String scalar, Object... operands) {
    return (this == VECTOR ? vector : scalar).formatted(operands);
  }

  String splat(String value) {
    return format("DoubleVector.broadcast(DOUBLES, %s)", "(double) (%s)", value);
  }

  String splatLong(String value) {
    return format("LongVector.broadcast(LONGS, %s)", "(long) (%s)", value);
  }

  String load(String index) {
    return load("m", index);
  }

  String load(String array, String index) {
    return format("DoubleVector.fromArray(DOUBLES, %s, %s)", "%s[%s]", array, index);
  }

  String store(String index, String value) {
    return format("%2$s.intoArray(m, %1$s)", "m[%s] = %s", index, value);
  }

  String loadWord(String index) {
    return format("LongVector.fromArray(LONGS, words, %s)", "words[%s]", index);
  }

  String storeWord(String index, String value) {
    return format("%2$s.intoArray(words, %1$s)", "words[%s] = %s", index, value);
  }

  String add(String a, String b) {
    return format("%s.lanewise(ADD, %s)", "(%s + %s)", a, b);
  }

  String sub(String a, String b) {
    return format("%s.lanewise(SUB, %s)", "(%s - %s)", a, b);
  }

  String mul(String a, String b) {
    return format("%s.lanewise(MUL, %s)", "(%s * %s)", a, b);
  }

  /** a·b + c, where rounding the product first does not affect the result. */
  String mulAdd(String a, String b, String c) {
    return this == PORTABLE
        ? add(mul(a, b), c)
        : format("%s.lanewise(FMA, %s, %s)", "Math.fma(%s, %s, %s)", a, b, c);
  }

  /** The exact a·b + c, where c is a multiple of 2^width that cancels all but the low limb. */
  String lowPart(String a, String b, String c, int width) {
    return this == PORTABLE
        ? "(double) ((long) %s * (long) %s + ((long) (%s * 0x1p-%s) << %4$s))"
            .formatted(a, b, c, width)
        : mulAdd(a, b, c);
  }

  /** The exact a·b + c, where that is a multiple of the unit to which adding {@code big} rounds. */
  String highPart(String a, String b, String c, String big) {
    return this == PORTABLE ? sub(add(mulAdd(a, b, c), big), big) : mulAdd(a, b, c);
  }

  String and(String a, String b) {
    return format("%s.lanewise(AND, %s)", "(%s & %s)", a, b);
  }

  String or(String a, String b) {
    return format("%s.lanewise(OR, %s)", "(%s | %s)", a, b);
  }

  String shiftLeft(String a, int bits) {
    return bits == 0 ? a : format("%s.lanewise(LSHL, %s)", "(%s << %s)", a, bits);
  }

  String shiftRight(String a, int bits) {
    return bits == 0 ? a : format("%s.lanewise(LSHR, %s)", "(%s >>> %s)", a, bits);
  }

  String shiftRightSigned(String a, int bits) {
    return format("%s.lanewise(ASHR, %s)", "(%s >> %s)", a, bits);
  }

  String bitsOf(String a) {
    return format("%s.reinterpretAsLongs()", "Double.doubleToRawLongBits(%s)", a);
  }

  String fromBits(String a) {
    return format("%s.reinterpretAsDoubles()", "Double.longBitsToDouble(%s)", a);
  }
}
