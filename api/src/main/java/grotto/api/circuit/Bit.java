package grotto.api.circuit;

import static grotto.api.circuit.ConstraintSystem.ONE_WIRE;

/**
 * A wire that is constrained to be 0 or 1, or the complement of one. Constants are the wire that
 * always holds 1, and its complement.
 *
 * @param wire the constraint system's handle for the wire
 * @param negated whether this bit is one minus the wire
 * @param value the bit's value, after any negation; a placeholder unless {@link
 *     ConstraintSystem#isComputingWitness}
 */
public record Bit(int wire, boolean negated, boolean value) implements Expression {
  /** The constant 1. */
  public static final Bit TRUE = new Bit(ONE_WIRE, false, true);

  /** The constant 0. */
  public static final Bit FALSE = TRUE.not();

  /** Returns {@link #TRUE} or {@link #FALSE}. */
  public static Bit constant(boolean value) {
    return value ? TRUE : FALSE;
  }

  /** Returns the complement, which costs no constraint. */
  public Bit not() {
    return new Bit(wire, !negated, !value);
  }

  /** Whether the value is fixed by the circuit and not by the witness. */
  public boolean isConstant() {
    return wire == ONE_WIRE;
  }

  @Override
  public void addTo(LinearCombination sum) {
    sum.add(this);
  }

  /** Leaves out the value, which may be secret. */
  @Override
  public String toString() {
    return "Bit[wire=" + wire + ", negated=" + negated + "]";
  }
}
