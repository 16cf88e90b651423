package grotto.api.circuit;

/**
 * A statement to prove, together with the values that make it true.
 *
 * <p>{@link #define} runs once to record the constraints and once for every witness. The
 * constraints must not depend on the values, so any values will do for recording.
 */
@FunctionalInterface
public interface Circuit {
  /** Allocates the circuit's wires and states its constraints. */
  void define(ConstraintSystem cs);
}
