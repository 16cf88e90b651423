package grotto.api.r1cs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of consecutive constraints, stored once however often the circuit repeats it.
 *
 * @param c null if the source of the shape omits it; proving does not need it
 */
public record Block(
    SparseMatrix a, SparseMatrix b, @Nullable SparseMatrix c, List<Instance> instances) {
  public Block {
    if (a.rows() != b.rows() || (c != null && c.rows() != a.rows())) {
      throw new IllegalArgumentException(
          "matrices must have equal row counts: a=%s, b=%s, c=%s"
              .formatted(a.rows(), b.rows(), c == null ? "absent" : c.rows()));
    }
    instances = List.copyOf(instances);
  }

  /** Returns the number of rows in one instance. */
  public int rows() {
    return a.rows();
  }

  /** Returns one matrix, which must be present. */
  public SparseMatrix matrix(MatrixId id) {
    return switch (id) {
      case A -> a;
      case B -> b;
      case C -> {
        if (c == null) {
          throw new IllegalStateException("the shape has no C matrix");
        }
        yield c;
      }
    };
  }
}
