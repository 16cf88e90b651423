package grotto.synthesis;

import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.foreign.SegmentAllocator;
import java.util.Optional;

/**
 * A circuit whose constraints have been recorded. It computes witnesses for any {@link Circuit}
 * with the same constraints, from any number of threads.
 *
 * @param shape what {@link #compile} recorded
 */
public record CompiledCircuit(Shape shape) {
  /** Records the constraints of {@code circuit} over a curve's scalars, ignoring its values. */
  public static CompiledCircuit compile(Curve curve, Circuit circuit) {
    return new CompiledCircuit(ShapeRecorder.record(curve, circuit));
  }

  /** Computes the value of every wire, in memory that the garbage collector frees. */
  public Witness witness(Circuit circuit) {
    return witness(circuit, Arena.ofAuto());
  }

  /**
   * Computes the value of every wire. It does not check the constraints.
   *
   * @param memory allocates the witness; must allow access from any thread, and need not zero it
   * @throws IllegalArgumentException if the circuit allocates other wires than were recorded
   */
  public Witness witness(Circuit circuit, SegmentAllocator memory) {
    return WitnessWriter.compute(shape, circuit, memory);
  }

  /**
   * Describes the first constraint that the circuit's values violate, and the code that added it.
   */
  public Optional<String> check(Circuit circuit) {
    return Checker.violations(shape, witness(circuit), 1).stream()
        .findFirst()
        .map(
            violation ->
                "constraint %s is not satisfied%s"
                    .formatted(
                        violation.row(),
                        RowLocator.locate(shape.curve().fr(), circuit, violation.row())));
  }
}
