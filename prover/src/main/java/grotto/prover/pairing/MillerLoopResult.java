package grotto.prover.pairing;

/** A product of pairings before the final exponentiation, which one product needs only once. */
public final class MillerLoopResult {
  final Fp12 value;

  MillerLoopResult(Fp12 value) {
    this.value = value;
  }

  /** Returns the result for the pairs of both operands. */
  public MillerLoopResult multiply(MillerLoopResult other) {
    return new MillerLoopResult(value.multiply(other.value));
  }
}
