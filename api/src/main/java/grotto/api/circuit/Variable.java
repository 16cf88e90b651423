package grotto.api.circuit;

import grotto.api.field.Element;

/**
 * A wire that holds a field element.
 *
 * @param wire the constraint system's handle for the wire
 * @param value its value; a placeholder unless {@link ConstraintSystem#isComputingWitness}
 */
public record Variable(int wire, Element value) implements Expression {
  @Override
  public void addTo(LinearCombination sum) {
    sum.add(this);
  }

  /** Leaves out the value, which may be secret. */
  @Override
  public String toString() {
    return "Variable[wire=" + wire + "]";
  }
}
