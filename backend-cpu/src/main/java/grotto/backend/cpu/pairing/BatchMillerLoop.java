package grotto.backend.cpu.pairing;

import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.internal.MillerLoopRunner.FactorConsumer;
import grotto.backend.cpu.field.BatchField;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.field.TransposeBuffer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's Miller loops on BLS12-381, with one pair in each lane. The G2 points advance in
 * affine coordinates, sharing an inversion per step. A line with slope λ through T, evaluated at P
 * and divided by P.y, is w³ - (λ·P.x/P.y)·w² + (λ·T.x - T.y)/P.y. The final exponentiation removes
 * that division, as it does any factor in a proper subfield.
 *
 * <p>The batch radix equals that of Montgomery layout on this curve, so points need no conversion.
 */
final class BatchMillerLoop {
  private static final Curve CURVE = Curve.BLS12_381;

  /**
   * The state of one G1 array.
   *
   * @param ratios a batch with -P.x/P.y and 1/P.y as its two coefficients; both are 0 for a pair
   *     that is skipped, whose lines are then w³, which lies in Fq4
   */
  private record Term(int ratios, Fp12Block accumulator) {}

  private final BatchField field;
  private final Batches prime;
  private final TransposeBuffer g1Buffer;
  private final TransposeBuffer g2Buffer;
  private final List<Term> terms = new ArrayList<>();
  private final boolean[] isSkipped = new boolean[BatchField.CAPACITY];

  // Batches over Fq2: Q, the running point T, the current line, and scratch.
  private final int qx;
  private final int qy;
  private final int x;
  private final int y;
  private final int slope;
  private final int intercept;
  private final int numerator;
  private final int denominator;

  // Single blocks.
  private final int one;
  private final int generator;

  private int blocks;

  BatchMillerLoop(KernelMode mode) {
    field = BatchField.of(CURVE.fq2(), mode);
    prime = field.prime();
    g1Buffer = new TransposeBuffer(prime, 2, BatchField.CAPACITY);
    g2Buffer = new TransposeBuffer(prime, 4, BatchField.CAPACITY);
    qx = field.reserve();
    qy = field.reserve();
    x = field.reserve();
    y = field.reserve();
    slope = field.reserve();
    intercept = field.reserve();
    numerator = field.reserve();
    denominator = field.reserve();
    one = prime.reserve(prime.representation().factor(CURVE.fq().one()));
    generator = prime.reserve(4);
    for (int k = 0; k < 4; k++) {
      var coordinate = k < 2 ? CURVE.g2().generator().x() : CURVE.g2().generator().y();
      prime.put(
          prime.block(generator, k), prime.representation().factor(coordinate.coefficient(k % 2)));
    }
  }

  void run(List<PointArray> g1Arrays, PointArray g2, FactorConsumer factors) {
    int count = Math.toIntExact(g2.size());
    blocks = Batches.blocksFor(count);
    while (terms.size() < g1Arrays.size()) {
      terms.add(new Term(field.reserve(), new Fp12Block(prime)));
    }
    List<Term> active = terms.subList(0, g1Arrays.size());
    loadG2(g2, count);
    for (int i = 0; i < active.size(); i++) {
      loadG1(g1Arrays.get(i), count, active.get(i).ratios());
      active.get(i).accumulator().set(one);
    }
    BigInteger seed = CURVE.seed().abs();
    for (int bit = seed.bitLength() - 2; bit >= 0; bit--) {
      active.forEach(term -> term.accumulator().square());
      doublePoints();
      active.forEach(this::multiplyByLines);
      if (seed.testBit(bit)) {
        addQ();
        active.forEach(this::multiplyByLines);
      }
    }
    for (int i = 0; i < active.size(); i++) {
      int index = i;
      // The seed is negative.
      active.get(i).accumulator().conjugate();
      active
          .get(i)
          .accumulator()
          .readLanes(CURVE.fq2())
          .forEach(lane -> factors.accept(index, lane));
    }
  }

  /** Replaces infinity, and the lanes past the end, by the generator, and marks them as skipped. */
  private void loadG2(PointArray points, int count) {
    int[] planes = {qx, field.plane(qx, 1), qy, field.plane(qy, 1)};
    g2Buffer.read(points.bytes(), 0, count);
    for (int k = 0; k < planes.length; k++) {
      g2Buffer.unpack(planes[k], k, blocks);
      prime.reduce(planes[k], blocks);
    }
    for (int lane = 0; lane < blocks * Batches.LANES; lane++) {
      isSkipped[lane] = lane >= count || field.isZero(qy, lane);
      for (int k = 0; isSkipped[lane] && k < planes.length; k++) {
        prime.copyElement(planes[k], lane, prime.block(generator, k), 0);
      }
    }
    field.combine(x, qx, 0, qx, 0, qx, blocks);
    field.combine(y, qy, 0, qy, 0, qy, blocks);
  }

  /** Computes both ratios in one division, as (-P.x + u) / P.y. */
  private void loadG1(PointArray points, int count, int ratios) {
    int numeratorU = field.plane(numerator, 1);
    int zero = field.plane(denominator, 1);
    g1Buffer.read(points.bytes(), 0, count);
    g1Buffer.unpack(numerator, 0, blocks);
    g1Buffer.unpack(denominator, 1, blocks);
    prime.clear(zero, blocks);
    prime.combine(numerator, zero, -1, numerator, 0, zero, blocks);
    prime.reduce(denominator, blocks);
    for (int lane = 0; lane < blocks * Batches.LANES; lane++) {
      if (isSkipped[lane] || prime.isZero(denominator, lane)) {
        prime.copyElement(numerator, lane, zero, 0);
        prime.copyElement(numeratorU, lane, zero, 0);
        prime.copyElement(denominator, lane, one, 0);
      } else {
        prime.copyElement(numeratorU, lane, one, 0);
      }
    }
    divideInto(ratios);
  }

  private void doublePoints() {
    field.square(numerator, x, blocks);
    field.combine(numerator, numerator, 2, numerator, 0, numerator, blocks);
    field.combine(denominator, y, 1, y, 0, y, blocks);
    advance(x);
  }

  private void addQ() {
    field.subtract(numerator, y, qy, blocks);
    field.subtract(denominator, x, qx, blocks);
    advance(qx);
  }

  /** Computes the line from T to the point with {@code otherX}, and adds that point to T. */
  private void advance(int otherX) {
    divideInto(slope);
    field.multiply(intercept, slope, x, blocks);
    field.subtract(intercept, intercept, y, blocks);
    field.square(numerator, slope, blocks);
    field.combine(x, numerator, -1, x, -1, otherX, blocks);
    field.multiply(numerator, slope, x, blocks);
    field.subtract(y, intercept, numerator, blocks);
  }

  /** Sets out = numerator / denominator, reduced. */
  private void divideInto(int out) {
    if (!field.divide(out, numerator, denominator, blocks)) {
      throw new IllegalArgumentException("a point of g2 is outside the subgroup");
    }
    field.combine(out, out, 0, out, 0, out, blocks);
  }

  private void multiplyByLines(Term term) {
    for (int k = 0; k < 2; k++) {
      prime.multiply(field.plane(numerator, k), field.plane(slope, k), term.ratios(), blocks);
      prime.multiply(
          field.plane(denominator, k),
          field.plane(intercept, k),
          field.plane(term.ratios(), 1),
          blocks);
    }
    for (int block = 0; block < blocks; block++) {
      term.accumulator()
          .multiplyByLine(
              prime.block(numerator, block),
              prime.block(field.plane(numerator, 1), block),
              prime.block(denominator, block),
              prime.block(field.plane(denominator, 1), block));
    }
  }
}
