package grotto.api.conformance;

import static java.math.BigInteger.ZERO;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/** Chord-and-tangent arithmetic on BigInteger, sharing no formula with any backend. */
final class ReferenceArithmetic {
  private final Group group;
  private final BigInteger q;
  private final List<Optional<Affine>> doublings = new ArrayList<>();
  private final Map<BigInteger, Optional<Affine>> multiples = new HashMap<>();

  /** real + imaginary·u. In G1 the imaginary part stays zero. */
  private record Complex(BigInteger real, BigInteger imaginary) {}

  /** A finite point; infinity is an empty Optional. */
  private record Affine(Complex x, Complex y) {}

  ReferenceArithmetic(Group group) {
    this.group = group;
    this.q = group.curve().fq().modulus();
  }

  /** Checks that a point is the given multiple of the generator. */
  synchronized void assertMultiple(Element logarithm, Point actual, String description) {
    Optional<Affine> expected =
        multiples.computeIfAbsent(logarithm.toBigInteger(), this::multiplyGenerator);
    Check.assertEquals(group, actual.group(), description);
    if (!expected.equals(toAffine(actual))) {
      throw new AssertionError(description + ": wrong point");
    }
  }

  /** Checks that each point is the multiple of the generator by its entry in {@code logarithms}. */
  void assertMultiples(IntFunction<Element> logarithms, PointArray actual, String description) {
    // Σ 2^(size - 1 - i)·actual[i] changes if any entry is wrong or two entries are swapped.
    Point sum = group.infinity();
    Element expected = group.curve().fr().zero();
    for (int i = 0; i < actual.size(); i++) {
      sum = sum.twice().add(actual.get(i));
      expected = expected.twice().add(logarithms.apply(i));
    }
    assertMultiple(expected, sum, description);
  }

  private Optional<Affine> multiplyGenerator(BigInteger k) {
    Optional<Affine> sum = Optional.empty();
    for (int bit = 0; bit < k.bitLength(); bit++) {
      if (bit == doublings.size()) {
        doublings.add(
            bit == 0 ? toAffine(group.generator()) : add(doublings.getLast(), doublings.getLast()));
      }
      sum = k.testBit(bit) ? add(sum, doublings.get(bit)) : sum;
    }
    return sum;
  }

  private static Optional<Affine> toAffine(Point point) {
    return point.isInfinity()
        ? Optional.empty()
        : Optional.of(new Affine(toComplex(point.x()), toComplex(point.y())));
  }

  private static Complex toComplex(Element value) {
    return new Complex(
        value.coefficient(0).toBigInteger(),
        value.field().degree() == 1 ? ZERO : value.coefficient(1).toBigInteger());
  }

  private Optional<Affine> add(Optional<Affine> left, Optional<Affine> right) {
    if (left.isEmpty() || right.isEmpty()) {
      return left.or(() -> right);
    }
    Affine a = left.get();
    Affine b = right.get();
    Complex slope;
    if (!a.x.equals(b.x)) {
      slope = divide(subtract(b.y, a.y), subtract(b.x, a.x));
    } else if (a.y.equals(b.y)) {
      slope = divide(multiply(of(3), multiply(a.x, a.x)), multiply(of(2), a.y));
    } else {
      return Optional.empty();
    }
    Complex x = subtract(subtract(multiply(slope, slope), a.x), b.x);
    return Optional.of(new Affine(x, subtract(multiply(slope, subtract(a.x, x)), a.y)));
  }

  private static Complex of(long value) {
    return new Complex(BigInteger.valueOf(value), ZERO);
  }

  private Complex subtract(Complex a, Complex b) {
    return new Complex(a.real.subtract(b.real).mod(q), a.imaginary.subtract(b.imaginary).mod(q));
  }

  private Complex multiply(Complex a, Complex b) {
    return new Complex(
        a.real.multiply(b.real).subtract(a.imaginary.multiply(b.imaginary)).mod(q),
        a.real.multiply(b.imaginary).add(a.imaginary.multiply(b.real)).mod(q));
  }

  private Complex divide(Complex a, Complex b) {
    Complex conjugate = new Complex(b.real, b.imaginary.negate());
    return multiply(
        multiply(a, conjugate), new Complex(multiply(b, conjugate).real.modInverse(q), ZERO));
  }
}
