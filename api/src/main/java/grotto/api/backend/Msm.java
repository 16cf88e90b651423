package grotto.api.backend;

import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.BitMask;
import java.util.List;

/**
 * Multi-scalar multiplication in G1 and G2. Points may be infinity, equal or opposite, and an empty
 * MSM is infinity.
 *
 * <p>A small backend writes only {@link #load(PointArray, Reuse)} and {@link #sum}, and keeps the
 * default {@link Device#allocate}. A device with vectors of its own also overrides the other {@code
 * load}, {@link #sumBooleanWires} and {@link #multiplyFieldWires}.
 */
public interface Msm {
  /**
   * Checks that every point is on the curve, and prepares them. Their memory must outlive the
   * handle, since a device with too little memory reads it again for each MSM.
   *
   * @throws grotto.api.curve.InvalidPointException naming the first point that is not
   */
  Bases load(PointArray points, Reuse reuse);

  /** Like the other {@code load}, pairing point k with the k-th member of {@code wires}. */
  default SparseBases load(PointArray points, BitMask wires, Reuse reuse) {
    return new DenseBases(load(points, reuse), wires);
  }

  /** Returns Σ scalars[i]·bases[i]. Scalars beyond the last base are ignored. */
  Point sum(Bases bases, Vector scalars);

  /** Returns the sum of the points whose wires are in the witness's {@code booleanValues}. */
  default Point sumBooleanWires(SparseBases bases, DeviceWitness witness) {
    return ((DenseBases) bases).computeMsm(this, witness.witness(), false);
  }

  /** Returns Σ value·point over the witness's field-valued wires. */
  default Point multiplyFieldWires(SparseBases bases, DeviceWitness witness) {
    return ((DenseBases) bases).computeMsm(this, witness.witness(), true);
  }

  /**
   * Does {@link #sumBooleanWires} for each witness; a device that streams the bases does so once.
   */
  default List<Point> sumBooleanWiresBatch(SparseBases bases, List<DeviceWitness> batch) {
    return batch.stream().map(witness -> sumBooleanWires(bases, witness)).toList();
  }

  /**
   * Does {@link #multiplyFieldWires} for each witness; a device that streams the bases does so
   * once.
   */
  default List<Point> multiplyFieldWiresBatch(SparseBases bases, List<DeviceWitness> batch) {
    return batch.stream().map(witness -> multiplyFieldWires(bases, witness)).toList();
  }

  /** Sets out[i] = scalars[i]·base. Scalars beyond the end of {@code out} are ignored. */
  default void multiples(Point base, Vector scalars, PointArray out) {
    List<Element> factors = scalars.toList();
    for (int i = 0; i < out.size(); i++) {
      out.set(i, base.multiply(factors.get(i)));
    }
  }
}
