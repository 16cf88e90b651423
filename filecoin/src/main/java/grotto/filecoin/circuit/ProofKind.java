package grotto.filecoin.circuit;

/** The four kinds of statement that a storage provider proves. */
public enum ProofKind {
  /** Proof of replication: a sector was sealed. */
  POREP("porep"),
  /** SnapDeals: an empty sector was updated with data. */
  SNAP("snap"),
  /** WindowPoSt: a partition's sectors are still stored. */
  WINDOW_POST("wpost"),
  /** WinningPoSt: the sector that won a block is still stored. */
  WINNING_POST("winning");

  private final String label;

  ProofKind(String label) {
    this.label = label;
  }

  /** The kind as it appears in a circuit's name, such as {@code wpost}. */
  public String label() {
    return label;
  }
}
