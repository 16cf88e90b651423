package grotto.synthesis.gadget;

import static grotto.api.circuit.Expression.ZERO;

import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;

/** Boolean functions. Each costs one constraint unless stated, and constants fold away. */
public final class Gates {
  private Gates() {}

  /** Returns {@code a ^ b}. */
  public static Bit xor(ConstraintSystem cs, Bit a, Bit b) {
    if (a.isConstant()) {
      return a.value() ? b.not() : b;
    }
    if (b.isConstant() || (a.negated() && !b.negated())) {
      return xor(cs, b, a);
    }
    Bit x = withoutNegation(a);
    Bit y = withoutNegation(b);
    Bit result = unconstrained(cs, x.value() ^ y.value());
    cs.enforce(sum -> sum.add(2, x), y, sum -> sum.add(x).add(y).subtract(result));
    return a.negated() == b.negated() ? result : result.not();
  }

  /** Returns {@code a & b}. */
  public static Bit and(ConstraintSystem cs, Bit a, Bit b) {
    if (a.isConstant()) {
      return a.value() ? b : Bit.FALSE;
    }
    if (b.isConstant() || (a.negated() && !b.negated())) {
      return and(cs, b, a);
    }
    Bit result = unconstrained(cs, a.value() && b.value());
    cs.enforce(a, b, result);
    return result;
  }

  /** Returns {@code a | b}. */
  public static Bit or(ConstraintSystem cs, Bit a, Bit b) {
    return and(cs, a.not(), b.not()).not();
  }

  /** Returns {@code condition ? ifTrue : ifFalse}. */
  public static Bit choose(ConstraintSystem cs, Bit condition, Bit ifTrue, Bit ifFalse) {
    if (condition.equals(Bit.FALSE)) {
      return ifFalse;
    }
    if (ifTrue.equals(Bit.FALSE)) {
      return and(cs, condition.not(), ifFalse);
    }
    if (ifFalse.isConstant()) {
      return ifFalse.value() ? or(cs, condition.not(), ifTrue) : and(cs, condition, ifTrue);
    }
    if (ifTrue.equals(Bit.TRUE)) {
      return or(cs, condition, ifFalse);
    }
    // A constant true condition is not folded: Filecoin's parameters have this row.
    Bit result = unconstrained(cs, condition.value() ? ifTrue.value() : ifFalse.value());
    cs.enforce(
        sum -> sum.add(ifTrue).subtract(ifFalse),
        condition,
        sum -> sum.add(result).subtract(ifFalse));
    return result;
  }

  /** Returns the value that at least two of the bits have. Costs two constraints. */
  public static Bit majority(ConstraintSystem cs, Bit a, Bit b, Bit c) {
    if (a.isConstant()) {
      return a.value() ? or(cs, b, c) : and(cs, b, c);
    }
    if (b.isConstant()) {
      return majority(cs, b, a, c);
    }
    if (c.isConstant()) {
      return majority(cs, c, a, b);
    }
    Bit result = unconstrained(cs, a.value() ? b.value() || c.value() : b.value() && c.value());
    Bit both = and(cs, b, c);
    // result = bc + a (b xor c), and b xor c = b + c - 2bc.
    cs.enforce(
        sum -> sum.add(2, both).subtract(b).subtract(c), a, sum -> sum.add(both).subtract(result));
    return result;
  }

  /** Enforces that {@code a} and {@code b} are not both set. */
  public static void enforceNotBoth(ConstraintSystem cs, Bit a, Bit b) {
    cs.enforce(a, b, ZERO);
  }

  private static Bit withoutNegation(Bit bit) {
    return bit.negated() ? bit.not() : bit;
  }

  /** Allocates a wire that the caller's constraint will force to be 0 or 1. */
  static Bit unconstrained(ConstraintSystem cs, boolean value) {
    return new Bit(cs.allocateBits(value ? 1 : 0, 1), false, value);
  }
}
