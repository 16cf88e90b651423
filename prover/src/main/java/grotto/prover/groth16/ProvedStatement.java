package grotto.prover.groth16;

import grotto.api.field.Element;
import java.util.List;

/**
 * A proof and its public inputs.
 *
 * @param publicInputs the values of the public wires, without the constant 1
 */
public record ProvedStatement(Proof proof, List<Element> publicInputs) {
  public ProvedStatement {
    publicInputs = List.copyOf(publicInputs);
  }
}
