package grotto.api.field;

import java.util.List;
import java.util.Optional;

/** The elements c0 + c1·u with u² = -1, over a prime that is 3 modulo 4. A slot is c0, then c1. */
public final class QuadraticField extends Field {
  private final PrimeField prime;
  private final int half;
  private final Element zero;
  private final Element one;

  /** Extends a prime field. */
  public QuadraticField(PrimeField prime) {
    super(2 * prime.limbCount());
    this.prime = prime;
    half = prime.limbCount();
    zero = of(prime.zero(), prime.zero());
    one = of(prime.one(), prime.zero());
  }

  /** Returns c0 + c1·u. */
  public Element of(Element c0, Element c1) {
    return fromCoefficients(List.of(c0, c1));
  }

  /** Returns c0 - c1·u, which is also the p-th power. */
  public Element conjugate(Element value) {
    long[] slot = value.getSlot(this).clone();
    prime.subtract(slot, half, zero.getSlot(this), 0, slot, half);
    return new Element(this, slot);
  }

  /** Multiplies by an element of the prime field. */
  public Element scale(Element value, Element factor) {
    long[] slot = new long[limbCount()];
    prime.multiply(slot, 0, value.getSlot(this), 0, factor.getSlot(prime), 0);
    prime.multiply(slot, half, value.getSlot(this), half, factor.getSlot(prime), 0);
    return new Element(this, slot);
  }

  @Override
  public void add(long[] out, int o, long[] a, int i, long[] b, int j) {
    prime.add(out, o, a, i, b, j);
    prime.add(out, o + half, a, i + half, b, j + half);
  }

  @Override
  public void subtract(long[] out, int o, long[] a, int i, long[] b, int j) {
    prime.subtract(out, o, a, i, b, j);
    prime.subtract(out, o + half, a, i + half, b, j + half);
  }

  /** Karatsuba: three products. */
  @Override
  public void multiply(long[] out, int o, long[] a, int i, long[] b, int j) {
    long[] t = new long[3 * half];
    prime.add(t, 0, a, i, a, i + half);
    prime.add(t, half, b, j, b, j + half);
    prime.multiply(t, 2 * half, t, 0, t, half);
    prime.multiply(t, 0, a, i, b, j);
    prime.multiply(t, half, a, i + half, b, j + half);
    prime.subtract(out, o, t, 0, t, half);
    prime.subtract(t, 2 * half, t, 2 * half, t, 0);
    prime.subtract(out, o + half, t, 2 * half, t, half);
  }

  /** (c0 + c1)(c0 - c1) + 2·c0·c1·u: two products. */
  @Override
  public void square(long[] out, int o, long[] a, int i) {
    long[] t = new long[2 * half];
    prime.add(t, 0, a, i, a, i + half);
    prime.subtract(t, half, a, i, a, i + half);
    prime.multiply(out, o + half, a, i, a, i + half);
    prime.add(out, o + half, out, o + half, out, o + half);
    prime.multiply(out, o, t, 0, t, half);
  }

  @Override
  public PrimeField prime() {
    return prime;
  }

  @Override
  public Element zero() {
    return zero;
  }

  @Override
  public Element one() {
    return one;
  }

  /** For a root x + y·u, x² is (c0 ± √norm) / 2 and y is c1 / 2x. */
  @Override
  public Optional<Element> squareRoot(Element value) {
    Element c0 = value.coefficient(0);
    Element c1 = value.coefficient(1);
    if (c1.isZero()) {
      return prime
          .squareRoot(c0)
          .map(x -> of(x, c1))
          .or(() -> prime.squareRoot(c0.negate()).map(y -> of(c1, y)));
    }
    Element oneHalf = prime.of(2).inverse();
    return prime
        .squareRoot(norm(value))
        .flatMap(
            root ->
                prime
                    .squareRoot(c0.add(root).multiply(oneHalf))
                    .or(() -> prime.squareRoot(c0.subtract(root).multiply(oneHalf))))
        .map(x -> of(x, c1.multiply(x.twice().inverse())));
  }

  @Override
  Element inverse(Element value) {
    return scale(conjugate(value), norm(value).inverse());
  }

  private static Element norm(Element value) {
    return value.coefficient(0).square().add(value.coefficient(1).square());
  }
}
