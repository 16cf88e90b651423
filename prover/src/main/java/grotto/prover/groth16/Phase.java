package grotto.prover.groth16;

/** The timed steps from a key's file to a verified proof, in order. */
public enum Phase {
  KEY_LOAD("key load"),
  WITNESS("witness"),
  UPLOAD("upload"),
  EVALUATION("evaluation"),
  NTT("NTT"),
  H_MSM("H MSM"),
  BIT_SUMS("bit sums"),
  REMAINING_MSMS("remaining MSMs"),
  B_IN_G2("B in G2"),
  ASSEMBLY("assembly"),
  VERIFICATION("verification");

  private final String label;

  Phase(String label) {
    this.label = label;
  }

  /** Returns the name that users see. */
  @Override
  public String toString() {
    return label;
  }
}
