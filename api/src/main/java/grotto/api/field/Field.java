package grotto.api.field;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A finite field. {@link Element} is the convenient view of it. Hot loops use <em>slots</em>
 * instead: {@link #limbCount} longs at an offset in an array, in a private form in which zero is
 * all zeros and equal elements have equal longs. A result may overwrite an operand.
 */
public abstract sealed class Field permits PrimeField, QuadraticField {
  private final int limbCount;

  Field(int width) {
    this.limbCount = width;
  }

  /** Returns the number of longs in a slot. */
  public final int limbCount() {
    return limbCount;
  }

  /** Returns the prime field that this one is, or extends. */
  public abstract PrimeField prime();

  /** Returns the number of prime-field coefficients in an element. */
  public final int degree() {
    return limbCount / prime().limbCount();
  }

  /** Sets out = a + b. */
  public abstract void add(long[] out, int o, long[] a, int i, long[] b, int j);

  /** Sets out = a - b. */
  public abstract void subtract(long[] out, int o, long[] a, int i, long[] b, int j);

  /** Sets out = a·b. */
  public abstract void multiply(long[] out, int o, long[] a, int i, long[] b, int j);

  /** Sets out = a². */
  public abstract void square(long[] out, int o, long[] a, int i);

  /** Returns whether a slot holds zero. */
  public final boolean isZero(long[] a, int i) {
    long any = 0;
    for (int k = 0; k < limbCount; k++) {
      any |= a[i + k];
    }
    return any == 0;
  }

  /** Returns a copy of a slot. */
  public final Element element(long[] a, int i) {
    return new Element(this, Arrays.copyOfRange(a, i, i + limbCount));
  }

  /** Returns the element with these {@link #degree} coefficients, the constant one first. */
  public final Element fromCoefficients(List<Element> coefficients) {
    if (coefficients.size() != degree()) {
      throw new IllegalArgumentException(
          "coefficients has " + coefficients.size() + " entries, expected " + degree());
    }
    long[] slot = new long[limbCount];
    for (int k = 0; k < coefficients.size(); k++) {
      System.arraycopy(
          coefficients.get(k).getSlot(prime()),
          0,
          slot,
          k * prime().limbCount(),
          prime().limbCount());
    }
    return new Element(this, slot);
  }

  /** Returns the additive identity. */
  public abstract Element zero();

  /** Returns the multiplicative identity. */
  public abstract Element one();

  /** Returns either square root, if there is one. The characteristic must be 3 modulo 4. */
  public abstract Optional<Element> squareRoot(Element value);

  abstract Element inverse(Element value);
}
