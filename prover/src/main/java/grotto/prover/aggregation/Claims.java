package grotto.prover.aggregation;

import grotto.api.curve.Point;
import grotto.prover.pairing.Gt;

/**
 * The inner products that the argument proves, where ⟨X, Y⟩ is Π e(Xᵢ, Yᵢ).
 *
 * @param ab the commitment to A and B: ⟨A, v⟩·⟨w, B⟩ under each secret's keys
 * @param c the commitment to C: ⟨C, v⟩ under each secret's keys
 * @param z ⟨A, B⟩
 * @param zc Σ sᵢ·Cᵢ
 */
record Claims(Commitment ab, Commitment c, Gt z, Point zc) {
  /** A commitment under the keys of the SRS's first and second secret. */
  record Commitment(Gt t, Gt u) {}

  /**
   * The cross terms of one round: {@code left} pairs the upper halves of the G1 vectors with the
   * lower halves of the others, and {@code right} the reverse.
   */
  record Round(Claims left, Claims right) {}
}
