package grotto.api.circuit;

/**
 * One side of a constraint: a {@link Variable}, a {@link Bit}, or a lambda such as {@code sum ->
 * sum.add(x).add(3, y)}. It is not evaluated while a witness is computed.
 */
@FunctionalInterface
public interface Expression {
  /** The constant 0. */
  Expression ZERO = _ -> {};

  /** The constant 1. */
  Expression ONE = sum -> sum.add(1);

  /** Adds this expression's terms to {@code sum}. */
  void addTo(LinearCombination sum);
}
