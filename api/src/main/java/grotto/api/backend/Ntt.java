package grotto.api.backend;

import grotto.api.field.Element;

/**
 * Number-theoretic transforms, in place and in natural order. The vector's size n is a power of
 * two, 1 included; {@code root} is any element of order n, and {@code shift} any element but zero.
 */
public interface Ntt {
  /** Turns a polynomial's coefficients into its values at shift·root^i. */
  void evaluate(Vector vector, Element root, Element shift);

  /** Turns a polynomial's values at shift·root^i into its coefficients. */
  void interpolate(Vector vector, Element root, Element shift);

  /**
   * Turns a polynomial's values at root^i into its values at shift·root^i. Done as one step, it
   * needs no reordering.
   */
  default void extend(Vector vector, Element root, Element shift) {
    interpolate(vector, root, root.field().one());
    evaluate(vector, root, shift);
  }

  /**
   * Turns the values of a polynomial f at root^i into those of X·f'(X), whose coefficient k is k
   * times that of f. Done as one step, it needs no reordering.
   */
  default void differentiate(Vector vector, Element root) {
    interpolate(vector, root, root.field().one());
    HostScaling.multiplyByIndex(vector);
    evaluate(vector, root, root.field().one());
  }
}
