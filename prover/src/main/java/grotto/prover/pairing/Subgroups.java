package grotto.prover.pairing;

import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.QuadraticField;
import grotto.api.internal.Parallel;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Subgroup membership tests that compare an endomorphism with a multiple by the seed x, instead of
 * multiplying by r (Scott, eprint 2021/1130; El Housni, Guillevic and Piellard, 2022/352; Dai, Lin,
 * Zhao and Zhou, 2022/348).
 */
public final class Subgroups {
  private static final Map<Curve, Subgroups> BY_CURVE = new ConcurrentHashMap<>();
  private static final int POINTS_PER_TASK = 32;

  /** Below this, testing every point is faster than testing the buckets of every round. */
  private static final int MIN_BATCH_SIZE = 2048;

  private static final int SECURITY_BITS = 128;

  private final QuadraticField fq2;
  private final BigInteger seed;
  private final boolean isBn;
  private final Element xFactor;
  private final Element yFactor;
  private final Element cubeRootOfUnity;

  private Subgroups(Curve curve) {
    fq2 = curve.fq2();
    seed = curve.seed();
    isBn = curve.family() == Curve.Family.BN;
    Element factor = Fp12.getFrobeniusFactor(curve);
    Element twisted = isBn ? factor : factor.inverse();
    xFactor = twisted.square();
    yFactor = xFactor.multiply(twisted);
    cubeRootOfUnity = xFactor.multiply(fq2.conjugate(xFactor)).coefficient(0).square();
  }

  static Subgroups of(Curve curve) {
    return BY_CURVE.computeIfAbsent(curve, Subgroups::new);
  }

  /** Returns the same as {@link Point#isInSubgroup}, about four times faster. */
  public static boolean isInSubgroup(Point point) {
    return point.isInfinity()
        || (point.isOnCurve() && of(point.group().curve()).testEndomorphism(point.normalized()));
  }

  /**
   * Returns the index of the first point that is outside its subgroup. A long list is tested in
   * random batches, which miss such a point with probability at most 2^-128.
   *
   * @param points of one group, and all on the curve
   */
  public static OptionalInt findFirstOutside(List<Point> points) {
    if (points.isEmpty()
        || points.getFirst().group() == Curve.BN254.g1()
        || (points.size() >= MIN_BATCH_SIZE && testRandomBuckets(points))) {
      return OptionalInt.empty();
    }
    AtomicInteger first = new AtomicInteger(points.size());
    Parallel.forRanges(
        points.size(),
        POINTS_PER_TASK,
        (from, to) -> {
          for (int i = (int) from; i < Math.min(to, first.get()); i++) {
            if (!isInSubgroup(points.get(i))) {
              first.accumulateAndGet(i, Math::min);
            }
          }
        });
    return first.get() < points.size() ? OptionalInt.of(first.get()) : OptionalInt.empty();
  }

  /**
   * Adds each point to one of 2^k random buckets, and tests their sums. Wherever the other points
   * go, at most one bucket cancels a given point's cofactor component, so a round misses it with
   * probability at most 2^-k. A random linear combination would miss order 3 one time in three.
   */
  private static boolean testRandomBuckets(List<Point> points) {
    int bucketBits =
        Math.min(Byte.SIZE, Integer.SIZE - Integer.numberOfLeadingZeros(points.size()) - 7);
    SecureRandom random = new SecureRandom();
    AtomicBoolean passed = new AtomicBoolean(true);
    Parallel.forRanges(
        Math.ceilDiv(SECURITY_BITS, bucketBits),
        1,
        (_, _) -> {
          byte[] choices = new byte[points.size()];
          random.nextBytes(choices);
          Point[] buckets = new Point[1 << bucketBits];
          Arrays.fill(buckets, points.getFirst().group().infinity());
          for (int i = 0; i < choices.length; i++) {
            int bucket = choices[i] & (buckets.length - 1);
            buckets[bucket] = buckets[bucket].add(points.get(i));
          }
          if (!Arrays.stream(buckets).allMatch(Subgroups::isInSubgroup)) {
            passed.set(false);
          }
        });
    return passed.get();
  }

  /** ψ, the curve's Frobenius endomorphism, mapped to its twist. */
  Point psi(Point point) {
    Point q = point.normalized();
    return q.isInfinity()
        ? q
        : q.group()
            .affine(fq2.conjugate(q.x()).multiply(xFactor), fq2.conjugate(q.y()).multiply(yFactor));
  }

  private boolean testEndomorphism(Point p) {
    if (p.group().field().degree() == 1) {
      // A BN curve has prime order. On BLS12, (ω·x, y) = -x²·P.
      return isBn
          || p.multiply(seed)
              .multiply(seed.negate())
              .equals(p.group().affine(p.x().multiply(cubeRootOfUnity), p.y()));
    }
    Point multiple = p.multiply(seed).normalized();
    if (!isBn) {
      return multiple.equals(psi(p));
    }
    // (x + 1)·P + ψ(x·P) + ψ²(x·P) = ψ³(2x·P)
    Point psi1 = psi(multiple);
    Point psi2 = psi(psi1);
    return multiple.add(p).add(psi1).add(psi2).equals(psi(psi2).twice());
  }
}
