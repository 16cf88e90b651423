package grotto.prover.pairing;

import com.google.common.primitives.Bytes;
import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.QuadraticField;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable element of the pairing's target group, which has order r and is multiplicative. */
public final class Gt {
  /** The length of a compressed element on BLS12-381. */
  public static final int COMPRESSED_BYTES = 288;

  private static final int WINDOW_BITS = 4;

  final Fp12 value;

  Gt(Fp12 value) {
    this.value = value;
  }

  /** Returns the identity. */
  public static Gt one(Curve curve) {
    return new Gt(Fp12.one(curve));
  }

  /** Returns whether this is the identity. */
  public boolean isOne() {
    return value.equals(Fp12.one(value.curve()));
  }

  /** Returns this·other. */
  public Gt multiply(Gt other) {
    return new Gt(value.multiply(other.value));
  }

  /** Returns 1 / this. */
  public Gt inverse() {
    return new Gt(value.conjugate());
  }

  /** Raises this to the power of a scalar. */
  public Gt pow(Element scalar) {
    return scalar.isZero()
        ? one(value.curve())
        : new Gt(value.powCyclotomic(scalar.toBigInteger()));
  }

  /** Returns Π bases[i]^exponents[i], with shared squarings. */
  public static Gt multiPow(Curve curve, List<Gt> bases, List<Element> exponents) {
    List<List<Fp12>> tables =
        bases.stream()
            .map(
                base ->
                    Stream.iterate(base.value, base.value::multiply)
                        .limit((1 << WINDOW_BITS) - 1)
                        .toList())
            .toList();
    List<BigInteger> integers = exponents.stream().map(Element::toBigInteger).toList();
    Fp12 product = Fp12.one(curve);
    for (int bit = curve.fr().bitLength() - 1; bit >= 0; bit--) {
      product = product.squareCyclotomic();
      for (int i = 0; bit % WINDOW_BITS == 0 && i < tables.size(); i++) {
        int digit = integers.get(i).shiftRight(bit).intValue() & ((1 << WINDOW_BITS) - 1);
        if (digit != 0) {
          product = product.multiply(tables.get(i).get(digit - 1));
        }
      }
    }
    return new Gt(product);
  }

  /** Returns the {@link #coefficients} in little-endian form, c0 before c1, as blst does. */
  public byte[] toBytes() {
    return encode(coefficients());
  }

  /**
   * Returns the torus compression of c0 + c1·w: the element (1 + c0) / c1 of Fq6.
   *
   * @throws BadInputException for the identity, which has no compressed form
   */
  public byte[] compress() {
    if (isOne()) {
      throw new BadInputException("the identity of GT has no compressed form");
    }
    Curve curve = value.curve();
    List<Element> tower = coefficients();
    Element zero = curve.fq2().zero();
    Fp12 numerator =
        Fp12.of(
            curve,
            List.of(tower.get(0).add(curve.fq2().one()), zero, tower.get(1), zero, tower.get(2)));
    Fp12 denominator =
        Fp12.of(curve, List.of(tower.get(3), zero, tower.get(4), zero, tower.get(5)));
    Fp12 quotient = numerator.multiply(denominator.inverse());
    return encode(IntStream.of(0, 2, 4).mapToObj(quotient::coefficient).toList());
  }

  /** Reverses {@link #compress} on BLS12-381; empty if the bytes are non-canonical or not in GT. */
  public static Optional<Gt> decompress(MemorySegment bytes) {
    Curve curve = Curve.BLS12_381;
    QuadraticField fq2 = curve.fq2();
    List<Element> parts = new ArrayList<>();
    for (long offset = 0; offset < COMPRESSED_BYTES; offset += curve.fq().byteLength()) {
      Optional<Element> part = curve.fq().read(bytes, offset);
      if (part.isEmpty()) {
        return Optional.empty();
      }
      parts.add(part.get());
    }
    List<Element> b =
        IntStream.of(0, 2, 4).mapToObj(i -> fq2.of(parts.get(i), parts.get(i + 1))).toList();
    Fp12 bPlusW = Fp12.of(curve, List.of(b.get(0), fq2.one(), b.get(1), fq2.zero(), b.get(2)));
    Fp12 f = bPlusW.multiply(bPlusW.conjugate().inverse());
    // In the cyclotomic subgroup, f^q = f^x holds exactly on GT (Scott, eprint 2021/1130).
    boolean isCyclotomic = f.frobenius(4).multiply(f).equals(f.frobenius(2));
    return isCyclotomic && f.frobenius(1).equals(f.powBySeed())
        ? Optional.of(new Gt(f))
        : Optional.empty();
  }

  private static byte[] encode(List<Element> coefficients) {
    return Bytes.concat(
        coefficients.stream()
            .flatMap(c -> Stream.of(c.coefficient(0), c.coefficient(1)))
            .map(Element::toBytes)
            .toArray(byte[][]::new));
  }

  /** Returns the Fq2 coefficients of 1, w², w⁴, w, w³ and w⁵: the order of the 2-3-2 tower. */
  public List<Element> coefficients() {
    return IntStream.of(0, 2, 4, 1, 3, 5).mapToObj(value::coefficient).toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Gt that && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  @Override
  public String toString() {
    return coefficients().toString();
  }
}
