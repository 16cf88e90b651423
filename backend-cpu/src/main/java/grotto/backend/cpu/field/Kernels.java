package grotto.backend.cpu.field;

import grotto.api.field.Element;

/**
 * Field arithmetic on runs of blocks (see {@link LimbRepresentation}), which are given by their
 * offsets in one array m. A result may overwrite an operand that starts where it does. The
 * subclasses are generated; they all take the same data, so any call may go to any of them.
 *
 * <p>Let u = 2^(width-1). An element is <em>balanced</em> if its limbs are at most u + 64 in
 * magnitude, and <em>reduced</em> if they are at most u and its value barely more than p/2. A
 * product of a and b is balanced and below |a·b|/R + (limbs + 1)·p/4. At 44 bits that keeps it
 * below 2·p, and at 48 below R/2, which is 4.9·p, as long as |a·b| is at most R²/4. The sum in
 * {@link #multiplySum} counts as one product.
 *
 * <p>All arithmetic is exact while the products in one column sum to less than 2^(width+51), which
 * is 512·u² at 44 bits and 32·u² at 48. There, the operands put at most 16·u² in a column, and the
 * reduction 8·u².
 */
abstract class Kernels {
  /** The sentinel in the first limb of a twiddle that equals 1. */
  static final double UNIT_TWIDDLE = 0.5;

  final double[] modulus;
  final double negatedInverse;

  /** Times a top limb, this estimates how many times p goes into the element. */
  final double topReciprocal;

  /** Row i holds 2^(width·(i + 1))/R, the weight of limb i of a product's low half. */
  final double[] folds;

  Kernels(LimbRepresentation representation) {
    modulus = representation.modulus;
    negatedInverse = representation.negatedInverse;
    topReciprocal =
        Math.scalb(
            1 / representation.field.modulus().doubleValue(),
            representation.width * (representation.limbs - 1));
    folds = new double[(representation.limbs - 1) * representation.limbs];
    Element limb = representation.field.of(1L << representation.width);
    Element weight = representation.inverseMontgomery();
    for (int at = 0; at < folds.length; at += representation.limbs) {
      weight = weight.multiply(limb);
      System.arraycopy(representation.split(weight), 0, folds, at, representation.limbs);
    }
  }

  /**
   * Sets out = a·b/R. One operand is balanced; the other may be as {@link #unpack} or {@link
   * #butterflies} left it.
   *
   * @param bStep the distance between blocks of b: 0 repeats one block
   */
  abstract void multiply(double[] m, int out, int a, int b, int bStep, int blocks);

  /** Sets out = (a·b + sign·c·e)/R, for a sign of ±1 and balanced operands. */
  abstract void multiplySum(
      double[] m, int out, int a, int b, double sign, int c, int e, int blocks);

  /**
   * Sets out to the sum over k of weight k times the batch at {@code addresses[k]}, divided by R.
   * It takes up to 64 balanced operands, on 44-bit limbs only. A weight is its limbs, and serves
   * all lanes. The result must not overwrite an operand.
   */
  abstract void dot(double[] m, int out, int[] addresses, double[] weights, int blocks);

  /**
   * Does {@code blocks} butterflies (x, y) to (x + w·y, x - w·y), on 44-bit limbs only. The data is
   * groups of 2^logHalf blocks of x and as many of y. If {@code perIndexMask} is 0, group g uses
   * twiddle first + g; if it is -1, block k of every group uses twiddle first + k.
   *
   * <p>A twiddle is the limbs of w·2^(width·(i + 1)) for every limb i of y, so that their products
   * share the columns and need one step of reduction in place of six. The sums are not balanced:
   * limbs of at most k·u grow by u, and values by (1.25·k + 1)·p. A {@link #UNIT_TWIDDLE} needs no
   * product, but may double both. Three stages with those and eight without stay below 25·u and
   * 220·p.
   */
  abstract void butterflies(
      double[] m, int data, int logHalf, double[] table, int first, int perIndexMask, int blocks);

  /**
   * Sets out = a + s·b + t·c, for small integers s and t. The sum may reach 2^51 in a limb, and
   * 256·p in value at 44 bits or 32·p at 48. The result is reduced, so it is a multiple of p only
   * if all its limbs are zero.
   */
  abstract void combine(double[] m, int out, int a, double s, int b, double t, int c, int blocks);

  /**
   * Splits little-endian words into limbs below 2·u and multiplies each element by its sign. Word k
   * of a lane is at from + block·step + 8·k + lane.
   */
  abstract void unpack(
      double[] m, int out, long[] words, int from, int step, double[] signs, int blocks);

  /** Writes the least residues of elements below p in magnitude, in {@link #unpack}'s layout. */
  abstract void pack(double[] m, int a, long[] words, int to, int step, int blocks);
}
