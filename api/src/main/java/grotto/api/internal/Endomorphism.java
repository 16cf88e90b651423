package grotto.api.internal;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.api.field.PrimeField;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The map (x, y) to (β·x, y), which multiplies the prime-order subgroup by λ, and the scalar
 * decomposition of Gallant, Lambert and Vanstone (CRYPTO 2001).
 */
public final class Endomorphism {
  /** The bound on the bit length of the magnitude of either half of a {@link Decomposition}. */
  public static final int HALF_BITS = 127;

  private static final Map<Group, Endomorphism> INSTANCES = new ConcurrentHashMap<>();

  /** The scalar k1 + k2·λ, for signed k1 and k2. */
  public record Decomposition(BigInteger k1, BigInteger k2) {}

  private final BigInteger r;
  private final Element lambda;
  private final Element beta;
  private final Decomposition first;
  private final Decomposition second;

  private Endomorphism(Group group) {
    PrimeField fr = group.curve().fr();
    r = fr.modulus();
    lambda = findCubeRootOfUnity(fr);
    Point generator = group.generator();
    Element ratio = generator.multiply(lambda).x().multiply(generator.x().inverse());
    beta = ratio.coefficient(0);

    // Lagrange reduction of the lattice of the decompositions of zero.
    var longer = new Decomposition(r, BigInteger.ZERO);
    var shorter = new Decomposition(lambda.toBigInteger(), BigInteger.ONE.negate());
    while (dot(shorter, shorter).compareTo(dot(longer, longer)) < 0) {
      BigInteger quotient = divideRounded(dot(longer, shorter), dot(shorter, shorter));
      Decomposition remainder = subtractMultiple(longer, quotient, shorter);
      longer = shorter;
      shorter = remainder;
    }
    boolean positive = determinant(longer, shorter).signum() > 0;
    first = positive ? longer : shorter;
    second = positive ? shorter : longer;
  }

  /** Returns the endomorphism of {@code group}. Both groups of a curve have the same λ. */
  public static Endomorphism of(Group group) {
    return INSTANCES.computeIfAbsent(group, Endomorphism::new);
  }

  /** Returns λ, a primitive cube root of unity in the scalar field. */
  public Element lambda() {
    return lambda;
  }

  /** Returns β, a primitive cube root of unity in {@link Field#prime} of the coordinates. */
  public Element beta() {
    return beta;
  }

  /** Returns two short decompositions of zero whose determinant is r. */
  public List<Decomposition> basis() {
    return List.of(first, second);
  }

  /** Returns the decomposition of {@code scalar} whose halves are below 2^{@link #HALF_BITS}. */
  public Decomposition decompose(BigInteger scalar) {
    var target = new Decomposition(scalar, BigInteger.ZERO);
    BigInteger firstCount = divideRounded(scalar.multiply(second.k2), r);
    BigInteger secondCount = divideRounded(scalar.multiply(first.k2).negate(), r);
    return subtractMultiple(subtractMultiple(target, firstCount, first), secondCount, second);
  }

  private static Element findCubeRootOfUnity(PrimeField field) {
    BigInteger exponent = field.modulus().divide(BigInteger.valueOf(3));
    Element root = field.one();
    for (long base = 2; root.equals(field.one()); base++) {
      root = field.of(base).pow(exponent);
    }
    return root;
  }

  private static BigInteger dot(Decomposition a, Decomposition b) {
    return a.k1.multiply(b.k1).add(a.k2.multiply(b.k2));
  }

  private static BigInteger determinant(Decomposition a, Decomposition b) {
    return a.k1.multiply(b.k2).subtract(a.k2.multiply(b.k1));
  }

  private static Decomposition subtractMultiple(Decomposition a, BigInteger k, Decomposition b) {
    return new Decomposition(a.k1.subtract(k.multiply(b.k1)), a.k2.subtract(k.multiply(b.k2)));
  }

  /** Returns the integer nearest to the quotient, for a positive divisor. */
  private static BigInteger divideRounded(BigInteger dividend, BigInteger divisor) {
    BigInteger magnitude = dividend.abs().add(divisor.shiftRight(1)).divide(divisor);
    return dividend.signum() < 0 ? magnitude.negate() : magnitude;
  }
}
