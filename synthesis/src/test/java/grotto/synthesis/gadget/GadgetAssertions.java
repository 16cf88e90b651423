package grotto.synthesis.gadget;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.r1cs.Witness;
import grotto.synthesis.Checker;
import grotto.synthesis.CompiledCircuit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Runs gadgets as whole circuits. */
final class GadgetAssertions {
  private GadgetAssertions() {}

  /** Returns what a gadget returns while it computes a witness, which must satisfy its rows. */
  static <T> T runSatisfied(Curve curve, Function<ConstraintSystem, T> gadget) {
    List<T> results = new ArrayList<>();
    Circuit circuit = cs -> results.add(gadget.apply(cs));
    assertThat(CompiledCircuit.compile(curve, circuit).check(circuit)).isEmpty();
    return results.getLast();
  }

  static boolean isSatisfied(Curve curve, Circuit circuit) {
    return CompiledCircuit.compile(curve, circuit).check(circuit).isEmpty();
  }

  static long countRows(Curve curve, Circuit circuit) {
    return CompiledCircuit.compile(curve, circuit).shape().rows();
  }

  /** Asserts that changing any one wire from {@code firstWire} on violates a row. */
  static void assertConstrained(Curve curve, int firstWire, Circuit circuit) {
    CompiledCircuit compiled = CompiledCircuit.compile(curve, circuit);
    Witness valid = compiled.witness(circuit);
    List<Element> values = LongStream.range(0, valid.size()).mapToObj(valid::get).toList();
    for (int wire = firstWire; wire < values.size(); wire++) {
      List<Element> modified = new ArrayList<>(values);
      modified.set(wire, curve.fr().one().subtract(values.get(wire)));
      assertThat(Checker.violations(compiled.shape(), Witness.of(curve, modified), 1))
          .as("violations after changing wire %d", wire)
          .isNotEmpty();
    }
  }
}
