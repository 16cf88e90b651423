package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.circuit.Expression.ZERO;

import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import java.util.ArrayList;
import java.util.List;

/** Arithmetic on variables. Each operation costs one constraint unless stated. */
public final class Numbers {
  private Numbers() {}

  /** Allocates a private wire for each value, in order. Costs no constraint. */
  public static List<Variable> secret(ConstraintSystem cs, List<Element> values) {
    List<Variable> variables = new ArrayList<>(values.size());
    for (Element value : values) {
      variables.add(cs.secret(value));
    }
    return variables;
  }

  /** Makes {@code x} the next public input, and returns {@code x}. */
  public static Variable publish(ConstraintSystem cs, Variable x) {
    cs.enforceEqual(cs.input(x.value()), x);
    return x;
  }

  /** Returns {@code a + b}. */
  public static Variable add(ConstraintSystem cs, Variable a, Variable b) {
    Variable total = cs.secret(a.value().add(b.value()));
    cs.enforceEqual(sum -> sum.add(a).add(b), total);
    return total;
  }

  /** Returns {@code a - b}. */
  public static Variable subtract(ConstraintSystem cs, Variable a, Variable b) {
    Variable difference = cs.secret(a.value().subtract(b.value()));
    cs.enforceEqual(sum -> sum.add(a).subtract(b), difference);
    return difference;
  }

  /** Returns {@code a * b}. */
  public static Variable multiply(ConstraintSystem cs, Variable a, Variable b) {
    Variable product = cs.secret(a.value().multiply(b.value()));
    cs.enforce(a, b, product);
    return product;
  }

  /** Returns whether {@code x} is zero. Costs two constraints. */
  public static Bit isZero(ConstraintSystem cs, Variable x) {
    Bit zero = Gates.unconstrained(cs, x.value().isZero());
    Variable inverse = cs.secret(() -> zero.value() ? x.value() : x.value().inverse());
    cs.enforce(x, inverse, zero.not());
    cs.enforce(x, zero, ZERO);
    return zero;
  }

  /** Returns {@code condition ? ifTrue : ifFalse}. */
  public static Variable choose(
      ConstraintSystem cs, Bit condition, Variable ifTrue, Variable ifFalse) {
    Variable chosen = cs.secret(condition.value() ? ifTrue.value() : ifFalse.value());
    cs.enforce(
        sum -> sum.add(ifFalse).subtract(ifTrue),
        condition,
        sum -> sum.add(ifFalse).subtract(chosen));
    return chosen;
  }

  /** Returns the choice whose index {@code index} encodes. Costs a constraint per other choice. */
  public static Variable select(ConstraintSystem cs, List<Variable> choices, List<Bit> index) {
    checkArgument(
        index.size() < Integer.SIZE && choices.size() == 1 << index.size(),
        "index has %s bits, so choices must have 2^%s elements, not %s",
        index.size(),
        index.size(),
        choices.size());
    Variable[] remaining = choices.toArray(Variable[]::new);
    for (int bit = index.size() - 1; bit >= 0; bit--) {
      int half = 1 << bit;
      for (int i = 0; i < half; i++) {
        remaining[i] = choose(cs, index.get(bit), remaining[half + i], remaining[i]);
      }
    }
    return remaining[0];
  }
}
