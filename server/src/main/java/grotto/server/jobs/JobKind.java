package grotto.server.jobs;

import grotto.filecoin.circuit.ProofKind;
import grotto.prover.engine.Priority;

/** What a job proves. */
public enum JobKind {
  POREP("porep-c2", Priority.NORMAL),
  SNAP("snap-update", Priority.NORMAL),
  WINDOW_POST("window-post", Priority.HIGH),
  WINNING_POST("winning-post", Priority.CRITICAL),
  CIRCOM("circom", Priority.NORMAL);

  private final String label;
  private final Priority defaultPriority;

  JobKind(String label, Priority defaultPriority) {
    this.label = label;
    this.defaultPriority = defaultPriority;
  }

  static JobKind of(ProofKind kind) {
    if (kind == ProofKind.WINDOW_POST) {
      return WINDOW_POST;
    }
    if (kind == ProofKind.WINNING_POST) {
      return WINNING_POST;
    }
    return kind == ProofKind.SNAP ? SNAP : POREP;
  }

  Priority defaultPriority() {
    return defaultPriority;
  }

  /** Returns whether the job has a chain deadline, and so is accepted during a drain. */
  boolean isPost() {
    return this == WINDOW_POST || this == WINNING_POST;
  }

  /** Returns cuzk's name for the kind in metrics. */
  public String metricLabel() {
    return label.replace('-', '_');
  }

  /** Returns cuzk's name for the kind in status replies. */
  @Override
  public String toString() {
    return label;
  }
}
