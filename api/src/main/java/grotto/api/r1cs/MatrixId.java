package grotto.api.r1cs;

/** The three linear combinations of a constraint A·B = C. */
public enum MatrixId {
  A,
  B,
  C
}
