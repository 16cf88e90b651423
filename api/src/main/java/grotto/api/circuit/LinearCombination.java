package grotto.api.circuit;

import grotto.api.field.Element;

/**
 * A sum of wires with constant coefficients, under construction. The constraint system owns and
 * reuses it, so adding a term allocates nothing. Terms of one wire are merged.
 */
public interface LinearCombination {
  /** Adds {@code coefficient} times the wire with the given handle. */
  LinearCombination addWire(Element coefficient, int wire);

  /** Adds {@code coefficient * 2^shift} times the wire with the given handle. */
  LinearCombination addWire(long coefficient, int shift, int wire);

  /** Adds a constant. */
  default LinearCombination add(long constant) {
    return addWire(constant, 0, ConstraintSystem.ONE_WIRE);
  }

  /** Adds a constant. */
  default LinearCombination add(Element constant) {
    return addWire(constant, ConstraintSystem.ONE_WIRE);
  }

  /** Adds {@code x}. */
  default LinearCombination add(Variable x) {
    return add(1, x);
  }

  /** Adds {@code coefficient * x}. */
  default LinearCombination add(long coefficient, Variable x) {
    return addWire(coefficient, 0, x.wire());
  }

  /** Adds {@code coefficient * x}. */
  default LinearCombination add(Element coefficient, Variable x) {
    return addWire(coefficient, x.wire());
  }

  /** Adds {@code bit}. */
  default LinearCombination add(Bit bit) {
    return add(1, 0, bit);
  }

  /** Adds {@code coefficient * bit}. */
  default LinearCombination add(long coefficient, Bit bit) {
    return add(coefficient, 0, bit);
  }

  /** Adds {@code coefficient * 2^shift * bit}. */
  default LinearCombination add(long coefficient, int shift, Bit bit) {
    if (!bit.negated()) {
      return addWire(coefficient, shift, bit.wire());
    }
    return addWire(coefficient, shift, ConstraintSystem.ONE_WIRE)
        .addWire(Math.negateExact(coefficient), shift, bit.wire());
  }

  /** Subtracts {@code x}. */
  default LinearCombination subtract(Variable x) {
    return add(-1, x);
  }

  /** Subtracts {@code bit}. */
  default LinearCombination subtract(Bit bit) {
    return add(-1, bit);
  }
}
