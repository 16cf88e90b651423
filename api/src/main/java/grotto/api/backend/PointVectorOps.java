package grotto.api.backend;

import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import java.lang.foreign.MemorySegment;

/**
 * Linear operations on vectors of points in G1 or G2.
 *
 * <p>Operands are in host memory, possibly a mapped file, and may exceed the device's memory. They
 * belong to one group, and each may have either layout. {@code out} may be the same array as an
 * input unless a method says otherwise. Points may be infinity, equal or opposite. An input point
 * that is off the curve is an {@link grotto.api.curve.InvalidPointException}; for one outside the
 * prime-order subgroup the result is unspecified.
 */
public interface PointVectorOps {
  /**
   * Sets out[i] = scalars[i]·points[i].
   *
   * @param scalars off-heap canonical scalars, one for each point
   */
  void scale(PointArray out, PointArray points, MemorySegment scalars);

  /** Sets out[i] = a[i] + b[i]. */
  void add(PointArray out, PointArray a, PointArray b);

  /**
   * Sets out[i] = Σ root^(i·k)·points[k], in natural order. The inverse transform is the one by
   * 1/root, scaled by 1/n.
   *
   * @param root an element whose order is the size n, a power of two that may be 1
   */
  void transform(PointArray out, PointArray points, Element root);

  /**
   * Adds Σ matrix[row, wire]·rowPoints[row] to out[wire], for every wire.
   *
   * @param out one point for each wire of {@code shape}; it does not overlap {@code rowPoints}
   * @param rowPoints at least one point for each row of {@code shape}
   */
  void addTransposedProduct(PointArray out, Shape shape, MatrixId matrix, PointArray rowPoints);
}
