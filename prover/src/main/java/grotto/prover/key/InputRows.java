package grotto.prover.key;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows "wire·0 = 0" that both key formats append for the public wires. They tie each to the
 * proof even if no constraint uses it.
 */
public final class InputRows {
  private InputRows() {}

  /** Returns a circuit's shape followed by its input rows. */
  public static Shape append(Shape circuit) {
    int inputs = circuit.inputCount();
    Arena memory = Arena.ofAuto();
    MemorySegment starts = memory.allocate(JAVA_INT, inputs + 1L);
    MemorySegment terms = memory.allocate(JAVA_INT, 2L * inputs);
    for (int wire = 0; wire < inputs; wire++) {
      starts.setAtIndex(JAVA_INT, wire + 1L, wire + 1);
      terms.setAtIndex(JAVA_INT, 2L * wire, wire);
      terms.setAtIndex(JAVA_INT, 2L * wire + 1, Shape.ONE);
    }
    var empty = new SparseMatrix(memory.allocate(JAVA_INT, inputs + 1L), terms.asSlice(0, 0));
    var instance = new Instance(circuit.rows(), 0, new long[0]);
    List<Block> blocks = new ArrayList<>(circuit.blocks());
    blocks.add(new Block(new SparseMatrix(starts, terms), empty, empty, List.of(instance)));
    return new Shape(
        circuit.curve(),
        circuit.rows() + inputs,
        inputs,
        circuit.fieldWireMask(),
        circuit.coefficients(),
        blocks);
  }
}
