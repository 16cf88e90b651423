package grotto.prover.key;

import grotto.api.backend.Vector;
import grotto.api.r1cs.MatrixId;

/** The values of a key's A and B rows on one witness, as vectors of the domain's size. */
public interface RowEvaluator {
  /** Allocates a vector of zeros, which the caller closes. */
  Vector allocateVector();

  /** Sets out[row] to the row's value. */
  void evaluate(MatrixId matrix, Vector out);

  /** Multiplies vector[row] by the row's value. */
  void multiplyByRows(MatrixId matrix, Vector vector);

  /** Returns whether only two vectors fit the device, so that rows must be evaluated twice. */
  boolean isLimitedToTwoVectors();
}
