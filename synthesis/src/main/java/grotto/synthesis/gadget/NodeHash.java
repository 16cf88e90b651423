package grotto.synthesis.gadget;

import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import java.util.List;

/** A hash of field elements that can be computed both outside and inside a circuit. */
public interface NodeHash {
  /** Returns the hash of {@code children}. */
  Element hash(List<Element> children);

  /** Returns the hash of each node's children. All nodes must have the same arity. */
  default List<Element> hashAll(List<List<Element>> nodes) {
    return nodes.stream().map(this::hash).toList();
  }

  /** Returns a variable that is constrained to be the hash of {@code children}. */
  Variable hash(ConstraintSystem cs, List<Variable> children);
}
