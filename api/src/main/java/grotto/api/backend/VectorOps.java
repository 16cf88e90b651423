package grotto.api.backend;

import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;

/** Work on whole vectors. Operands have one size, and {@code out} may be one of them. */
public interface VectorOps {
  /** Prepares a shape's A and B matrices. Its memory must outlive the handle. */
  DeviceMatrices load(Shape shape);

  /**
   * Sets out[row] to the value of matrix A or B in that row, and the rest of {@code out} to zero.
   */
  void evaluate(DeviceMatrices matrices, MatrixId matrix, DeviceWitness witness, Vector out);

  /** Sets out[i] = a[i]·b[i]. */
  void multiply(Vector out, Vector a, Vector b);

  /** Sets out[i] = x·a[i] + y·b[i]. */
  void combine(Vector out, Element x, Vector a, Element y, Vector b);

  /** Sets out[i] = first·ratio^i. */
  void powers(Vector out, Element first, Element ratio);
}
