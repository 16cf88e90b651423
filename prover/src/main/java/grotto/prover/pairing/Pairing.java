package grotto.prover.pairing;

import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.QuadraticField;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The optimal ate pairing, raised to 3 on BLS12 curves and to 2x(6x² + 3x + 1) on BN curves, as in
 * snarkjs, gnark-crypto and blst. Arguments must be in their subgroups.
 */
public final class Pairing {
  private static final Map<Curve, Pairing> BY_CURVE = new ConcurrentHashMap<>();

  /** The two arguments of one pairing. */
  public record Pair(Point p, PreparedG2 q) {}

  private final Curve curve;
  private final boolean isBn;
  private final int[] loopDigits;
  private final Fp12.Sparsity lineSparsity;

  private Pairing(Curve curve) {
    this.curve = curve;
    BigInteger x = curve.seed();
    isBn = curve.family() == Curve.Family.BN;
    loopDigits =
        Fp12.toNonAdjacentForm(
            isBn ? x.multiply(BigInteger.valueOf(6)).add(BigInteger.TWO) : x.abs());
    // The powers of w of a line's y term, x term and constant, after untwisting.
    lineSparsity = isBn ? new Fp12.Sparsity(0, 1, 3) : new Fp12.Sparsity(3, 2, 0);
  }

  /** Returns the pairing of {@code curve}. */
  public static Pairing of(Curve curve) {
    return BY_CURVE.computeIfAbsent(curve, Pairing::new);
  }

  /** Returns e(p, q). */
  public Gt pair(Point p, Point q) {
    return finalExponentiation(multiMillerLoop(List.of(new Pair(p, prepare(q)))));
  }

  /** Computes the part of a pairing that depends only on the point of G2. */
  public PreparedG2 prepare(Point point) {
    if (point.isInfinity()) {
      return new PreparedG2(List.of());
    }
    Point q = point.normalized();
    PreparedG2.Builder lines = new PreparedG2.Builder(q);
    for (int digit : loopDigits) {
      lines.addTangent();
      if (digit != 0) {
        lines.addChord(digit > 0 ? q : q.negate());
      }
    }
    if (isBn) {
      Subgroups subgroups = Subgroups.of(curve);
      Point image = subgroups.psi(q);
      lines.addChord(image);
      lines.addChord(subgroups.psi(image).negate());
    }
    return lines.build();
  }

  /** Runs one Miller loop for all {@code pairs}, which share its squarings. */
  public MillerLoopResult multiMillerLoop(List<Pair> pairs) {
    List<Pair> finite =
        pairs.stream()
            .filter(pair -> !pair.p().isInfinity() && !pair.q().lines.isEmpty())
            .map(pair -> new Pair(pair.p().normalized(), pair.q()))
            .toList();
    Fp12 f = Fp12.one(curve);
    int step = 0;
    for (int digit : loopDigits) {
      f = multiplyByLines(f.multiply(f), finite, step++);
      if (digit != 0) {
        f = multiplyByLines(f, finite, step++);
      }
    }
    if (isBn) {
      f = multiplyByLines(multiplyByLines(f, finite, step), finite, step + 1);
    }
    return new MillerLoopResult(curve.seed().signum() < 0 ? f.conjugate() : f);
  }

  /** Returns the product of the pairings that {@code result} represents. */
  public Gt finalExponentiation(MillerLoopResult result) {
    Fp12 unitary = result.value.conjugate().multiply(result.value.inverse());
    Fp12 cyclotomic = unitary.frobenius(2).multiply(unitary);
    return new Gt(isBn ? powHardPartBn(cyclotomic) : powHardPartBls(cyclotomic));
  }

  private Fp12 multiplyByLines(Fp12 f, List<Pair> pairs, int step) {
    QuadraticField fq2 = curve.fq2();
    long[] weights = new long[3 * fq2.limbCount()];
    for (Pair pair : pairs) {
      PreparedG2.Line line = pair.q().lines.get(step);
      fq2.scale(line.yCoefficient(), pair.p().y()).copyTo(weights, 0);
      fq2.scale(line.xCoefficient(), pair.p().x()).copyTo(weights, fq2.limbCount());
      line.constant().copyTo(weights, 2 * fq2.limbCount());
      f = f.multiplySparse(weights, lineSparsity);
    }
    return f;
  }

  /** The power (x - 1)²(x + q)(x² + q² - 1) + 3 (Hayashida, Hayasaka and Teruya, 2020). */
  private static Fp12 powHardPartBls(Fp12 f) {
    Fp12 g = f.powBySeed().multiply(f.conjugate());
    g = g.powBySeed().multiply(g.conjugate());
    g = g.powBySeed().multiply(g.frobenius(1));
    g = g.powBySeed().powBySeed().multiply(g.frobenius(2)).multiply(g.conjugate());
    return g.multiply(f.squareCyclotomic()).multiply(f);
  }

  /**
   * The power (a + 6x² + 1) + b·q + a·q² + (b - 1)·q³, with a = 12x³ + 6x² + 6x and b = a - 2x
   * (Fuentes-Castañeda, Knapp and Rodríguez-Henríquez, 2011).
   */
  private static Fp12 powHardPartBn(Fp12 f) {
    Fp12 twoX = f.powBySeed().squareCyclotomic();
    Fp12 sixX = twoX.squareCyclotomic().multiply(twoX);
    Fp12 sixXx = sixX.powBySeed();
    Fp12 a = sixXx.squareCyclotomic().powBySeed().multiply(sixXx).multiply(sixX);
    Fp12 b = a.multiply(twoX.conjugate());
    Fp12 low = a.multiply(sixXx).multiply(f).multiply(b.frobenius(1));
    return low.multiply(a.frobenius(2)).multiply(b.multiply(f.conjugate()).frobenius(3));
  }
}
