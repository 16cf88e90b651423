package grotto.api.family;

import grotto.api.field.Element;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import java.lang.foreign.SegmentAllocator;
import java.util.List;

/**
 * A checked request: one or more partitions of one circuit, each proved on its own. Thread-safe.
 */
public interface Statement {
  /** Returns the circuit's name in its {@link CircuitFamily}, such as {@code porep-32g}. */
  String circuit();

  /** Returns the number of proofs that the request needs. */
  int partitions();

  /** Returns the inputs that a verifier derives for a partition, without the constant 1. */
  List<Element> publicInputs(int partition);

  /**
   * Computes a partition's witness, on the threads that {@link grotto.api.internal.Parallel} gives
   * it.
   *
   * @param shape the family's shape of {@link #circuit}
   * @param memory where the witness goes; it need not be zeroed
   */
  Witness witness(int partition, Shape shape, SegmentAllocator memory);
}
