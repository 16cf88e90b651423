package grotto.api.curve;

import grotto.api.field.Element;
import grotto.api.field.Field;
import java.math.BigInteger;
import java.util.List;

/** G1 or G2 of a {@link Curve}: the points of order r on y² = x³ + b. */
public final class Group {
  private final Curve curve;
  private final Element b;
  private final Point infinity;
  private final Point generator;

  Group(Curve curve, Element b, List<String> generatorHex) {
    this.curve = curve;
    this.b = b;
    Field field = b.field();
    List<Element> parts =
        generatorHex.stream().map(hex -> field.prime().of(new BigInteger(hex, 16))).toList();
    infinity = jacobian(field.one(), field.one(), field.zero());
    generator =
        affine(
            field.fromCoefficients(parts.subList(0, field.degree())),
            field.fromCoefficients(parts.subList(field.degree(), parts.size())));
  }

  /** Returns the curve that this group belongs to. */
  public Curve curve() {
    return curve;
  }

  /** Returns the field of the coordinates. */
  public Field field() {
    return b.field();
  }

  /** Returns the constant of the equation. */
  public Element b() {
    return b;
  }

  /** Returns the identity. */
  public Point infinity() {
    return infinity;
  }

  /** Returns the customary generator. */
  public Point generator() {
    return generator;
  }

  /** Returns the length of an uncompressed affine point. */
  public int pointBytes() {
    return 2 * field().degree() * field().prime().byteLength();
  }

  /** Returns (x, y), unchecked: see {@link Point#isOnCurve} and {@link Point#isInSubgroup}. */
  public Point affine(Element x, Element y) {
    return jacobian(x, y, field().one());
  }

  /** Returns (x/z², y/z³), or infinity if z is zero; unchecked. */
  public Point jacobian(Element x, Element y, Element z) {
    return new Point(this, x, y, z);
  }

  /** Returns a name such as {@code bn254 G2}. */
  @Override
  public String toString() {
    return curve + " G" + field().degree();
  }
}
