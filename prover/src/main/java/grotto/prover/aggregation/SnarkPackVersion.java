package grotto.prover.aggregation;

/** The transcript of an aggregate. The aggregate's bytes do not record it. */
public enum SnarkPackVersion {
  /**
   * Omits the first round and the final elements from the transcript. Only for old Filecoin data.
   */
  V1,
  /** In use since Filecoin's network version 16. */
  V2
}
