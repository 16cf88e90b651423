package grotto.api.field;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable element of a {@link Field}. Mixing elements of two fields is an error. */
public final class Element {
  private final Field field;
  private final long[] slot;

  Element(Field field, long[] slot) {
    this.field = field;
    this.slot = slot;
  }

  /** Returns the field that this element belongs to. */
  public Field field() {
    return field;
  }

  /** Returns this + other. */
  public Element add(Element other) {
    long[] sum = new long[slot.length];
    field.add(sum, 0, slot, 0, other.getSlot(field), 0);
    return new Element(field, sum);
  }

  /** Returns this - other. */
  public Element subtract(Element other) {
    long[] difference = new long[slot.length];
    field.subtract(difference, 0, slot, 0, other.getSlot(field), 0);
    return new Element(field, difference);
  }

  /** Returns this·other. */
  public Element multiply(Element other) {
    long[] product = new long[slot.length];
    field.multiply(product, 0, slot, 0, other.getSlot(field), 0);
    return new Element(field, product);
  }

  /** Returns this². */
  public Element square() {
    long[] square = new long[slot.length];
    field.square(square, 0, slot, 0);
    return new Element(field, square);
  }

  /** Returns this + this. */
  public Element twice() {
    return add(this);
  }

  /** Returns -this. */
  public Element negate() {
    return field.zero().subtract(this);
  }

  /**
   * Returns 1 / this.
   *
   * @throws ArithmeticException if this is zero
   */
  public Element inverse() {
    return field.inverse(this);
  }

  /** Raises this to any integer power. */
  public Element pow(BigInteger exponent) {
    if (exponent.signum() < 0) {
      return inverse().pow(exponent.negate());
    }
    long[] power = field.one().slot.clone();
    for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
      field.square(power, 0, power, 0);
      if (exponent.testBit(bit)) {
        field.multiply(power, 0, power, 0, slot, 0);
      }
    }
    return new Element(field, power);
  }

  /** Raises this to any integer power. */
  public Element pow(long exponent) {
    return pow(BigInteger.valueOf(exponent));
  }

  /** Returns whether this is zero. */
  public boolean isZero() {
    return field.isZero(slot, 0);
  }

  /** Returns a coefficient over the prime field; 0 is the constant one. */
  public Element coefficient(int index) {
    return field.prime().element(slot, index * field.prime().limbCount());
  }

  /** Returns the least residue of an element of a prime field. */
  public BigInteger toBigInteger() {
    return field.prime().toBigInteger(getSlot(field.prime()));
  }

  /** Returns the canonical form of an element of a prime field: little-endian bytes. */
  public byte[] toBytes() {
    byte[] bytes = new byte[field.prime().byteLength()];
    field.prime().write(MemorySegment.ofArray(bytes), 0, this);
    return bytes;
  }

  /** Copies this into a slot. */
  public void copyTo(long[] out, int o) {
    System.arraycopy(slot, 0, out, o, slot.length);
  }

  long[] getSlot(Field expected) {
    if (field != expected) {
      throw new IllegalArgumentException(
          "the element belongs to another field: degree=%s and modulus=%s, expected %s and %s"
              .formatted(
                  field.degree(),
                  field.prime().modulus(),
                  expected.degree(),
                  expected.prime().modulus()));
    }
    return slot;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Element that && field == that.field && Arrays.equals(slot, that.slot);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(slot);
  }

  @Override
  public String toString() {
    return field.degree() == 1
        ? toBigInteger().toString()
        : coefficient(0) + " + " + coefficient(1) + "u";
  }
}
