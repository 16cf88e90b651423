package grotto.prover.groth16;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.prover.key.Domain;
import grotto.prover.key.QuotientStrategy;

/** A file format of proving keys. It fixes the roots of unity and the basis of the H points. */
public enum KeyFormat {
  /** snarkjs's {@code .zkey}. */
  ZKEY(5, QuotientStrategy.ODD_COSET),

  /** bellperson's {@code .params}. */
  PARAMS(7, QuotientStrategy.MONOMIAL);

  private static final int MAX_LOG_DOMAIN = 30;

  private final int generator;
  private final QuotientStrategy quotientStrategy;

  KeyFormat(int generator, QuotientStrategy quotientStrategy) {
    this.generator = generator;
    this.quotientStrategy = quotientStrategy;
  }

  /**
   * Returns the least power of two that is at least {@code rows}.
   *
   * @throws BadInputException if that exceeds 2^27 on BN254, or 2^30 on BLS12-381
   */
  public static long domainSize(Curve curve, long rows) {
    int maxLog = Math.min(MAX_LOG_DOMAIN, curve.fr().twoAdicity() - 1);
    if (rows > 1L << maxLog) {
      throw new BadInputException(rows + " rows exceed the limit of 2^" + maxLog + " on " + curve);
    }
    return rows <= 1 ? 1 : Long.highestOneBit(rows - 1) * 2;
  }

  /** Returns this format's root of unity of an order that is a power of two. */
  public Element root(Curve curve, long order) {
    return domain(curve, order).root();
  }

  /** Internal: returns the domain of a size that is a power of two. */
  public Domain domain(Curve curve, long size) {
    return new Domain(curve, size, generator);
  }

  /** Internal: returns the strategy for the H points in a file of this format. */
  public QuotientStrategy quotientStrategy() {
    return quotientStrategy;
  }
}
