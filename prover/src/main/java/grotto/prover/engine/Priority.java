package grotto.prover.engine;

/**
 * How soon a job runs. Every eighth partition is taken from the oldest job, so that none starves.
 */
public enum Priority {
  LOW,
  NORMAL,
  /** Goes first, and never waits for a batch to fill. */
  HIGH,
  /** Has threads, memory and a slot on each device of its own, and preempts all other work. */
  CRITICAL
}
