package grotto.api.curve;

import grotto.api.field.Element;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * An immutable point of a {@link Group}. Every operation handles infinity and equal and opposite
 * operands; none takes constant time. The formulas are those of the Explicit-Formulas Database for
 * Jacobian coordinates with a = 0.
 */
public final class Point {
  private final Group group;
  private final Element x;
  private final Element y;
  private final Element z;

  Point(Group group, Element x, Element y, Element z) {
    this.group = group;
    this.x = x;
    this.y = y;
    this.z = z;
  }

  /** Returns the group that this point belongs to. */
  public Group group() {
    return group;
  }

  /** Returns whether this is the identity. */
  public boolean isInfinity() {
    return z.isZero();
  }

  /** Returns the affine x of a finite point. It costs an inversion unless {@link #normalized}. */
  public Element x() {
    return finite().x;
  }

  /** Returns the affine y of a finite point. It costs an inversion unless {@link #normalized}. */
  public Element y() {
    return finite().y;
  }

  /** Returns the same point with z = 1, which is cheaper to add and to read. */
  public Point normalized() {
    if (isInfinity() || isAffine()) {
      return this;
    }
    Element inverse = z.inverse();
    Element inverseSquared = inverse.square();
    return group.affine(x.multiply(inverseSquared), y.multiply(inverseSquared).multiply(inverse));
  }

  /** Returns whether the coordinates satisfy the group's equation. */
  public boolean isOnCurve() {
    Element b = isAffine() ? group.b() : group.b().multiply(z.square().multiply(z).square());
    return isInfinity() || y.square().equals(x.square().multiply(x).add(b));
  }

  /** Returns whether this is on the curve and its order divides r. */
  public boolean isInSubgroup() {
    boolean primeOrder = group.curve().family() == Curve.Family.BN && group.field().degree() == 1;
    return isOnCurve() && (primeOrder || multiply(group.curve().fr().modulus()).isInfinity());
  }

  /** Returns -this. */
  public Point negate() {
    return new Point(group, x, y.negate(), z);
  }

  /** Returns this + this (dbl-2009-l). */
  public Point twice() {
    Element xx = x.square();
    Element yy = y.square();
    Element yyyy = yy.square();
    Element d = x.add(yy).square().subtract(xx).subtract(yyyy).twice();
    Element e = xx.twice().add(xx);
    Element x3 = e.square().subtract(d.twice());
    Element y3 = e.multiply(d.subtract(x3)).subtract(yyyy.twice().twice().twice());
    return new Point(group, x3, y3, y.multiply(z).twice());
  }

  /** Returns this + other (add-1998-cmo-2), with five products fewer if other is normalized. */
  public Point add(Point other) {
    if (isInfinity() || other.isInfinity()) {
      return isInfinity() ? other : this;
    }
    Element u1 = x;
    Element s1 = y;
    Element bothZ = z;
    if (!other.isAffine()) {
      Element otherZz = other.z.square();
      u1 = x.multiply(otherZz);
      s1 = y.multiply(otherZz).multiply(other.z);
      bothZ = z.multiply(other.z);
    }
    Element zz = z.square();
    Element h = other.x.multiply(zz).subtract(u1);
    Element r = other.y.multiply(zz).multiply(z).subtract(s1);
    if (h.isZero()) {
      return r.isZero() ? twice() : group.infinity();
    }
    Element hh = h.square();
    Element hhh = h.multiply(hh);
    Element v = u1.multiply(hh);
    Element x3 = r.square().subtract(hhh).subtract(v.twice());
    Element y3 = r.multiply(v.subtract(x3)).subtract(s1.multiply(hhh));
    return new Point(group, x3, y3, bothZ.multiply(h));
  }

  /** Returns this - other. */
  public Point subtract(Point other) {
    return add(other.negate());
  }

  /** Multiplies by an element of the scalar field. */
  public Point multiply(Element scalar) {
    return multiply(scalar.toBigInteger());
  }

  /** Multiplies by any integer. Where 3k and k differ in a bit, the non-adjacent form has ±1. */
  public Point multiply(BigInteger k) {
    if (k.signum() < 0) {
      return negate().multiply(k.negate());
    }
    BigInteger triple = k.shiftLeft(1).add(k);
    Point negative = negate();
    Point product = group.infinity();
    for (int bit = triple.bitLength() - 1; bit > 0; bit--) {
      product = product.twice();
      if (triple.testBit(bit) != k.testBit(bit)) {
        product = product.add(triple.testBit(bit) ? this : negative);
      }
    }
    return product;
  }

  private boolean isAffine() {
    return z.equals(z.field().one());
  }

  private Point finite() {
    if (isInfinity()) {
      throw new IllegalStateException("infinity has no affine coordinates");
    }
    return normalized();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Point that && group == that.group && subtract(that).isInfinity();
  }

  @Override
  public int hashCode() {
    return isInfinity() ? 0 : x().hashCode();
  }

  @Override
  public String toString() {
    return isInfinity() ? "infinity" : "(" + x() + ", " + y() + ")";
  }
}
