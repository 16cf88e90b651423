package grotto.api.internal;

import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import java.util.List;

/** An optional service that runs many Miller loops of BLS12-381 in SIMD lanes. Thread-safe. */
public interface MillerLoopRunner {
  /** Receives the factors of each product. */
  @FunctionalInterface
  interface FactorConsumer {
    /**
     * Accepts one factor of the product for {@code g1Arrays[index]}.
     *
     * @param coefficients the Fq2 coefficients of 1, w, ... w⁵, where w⁶ = ξ
     */
    void accept(int index, List<Element> coefficients);
  }

  /**
   * For each array g1, emits factors whose product has the final exponentiation Π e(g1[i], g2[i]).
   * It runs on the calling thread. The arrays have one size, of at most 1,024 points, and
   * Montgomery layout; their points are in their subgroups, and may be infinity.
   */
  void run(List<PointArray> g1Arrays, PointArray g2, FactorConsumer factors);
}
