package grotto.api.backend;

/** A kind of work that a device can offer. */
public enum Ability {
  /** See {@link Msm}. */
  MSM,
  /** See {@link Ntt}. */
  NTT,
  /** See {@link VectorOps}. */
  VECTORS,
  /** See {@link PointVectorOps}. Proving does not need it. */
  POINT_VECTORS
}
