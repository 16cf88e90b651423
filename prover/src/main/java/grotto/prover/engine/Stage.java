package grotto.prover.engine;

/** A partition's stage in the pipeline. */
public enum Stage {
  /** Waiting for its key to load. */
  KEY,
  /** Waiting for a slot and for memory. */
  QUEUED,
  /** Computing its witness. */
  WITNESS,
  /** Waiting for a device. */
  READY,
  /** On a device. */
  DEVICE,
  /** Being assembled and verified. */
  VERIFY,
  /** Proved. */
  DONE,
  /** Failed, or stopped with its job. */
  FAILED
}
