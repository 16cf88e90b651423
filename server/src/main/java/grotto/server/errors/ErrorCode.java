package grotto.server.errors;

/** The class of a failure. Each adapter maps it to its protocol's status code. */
public enum ErrorCode {
  /** The request is malformed or inconsistent. */
  INVALID_INPUT,
  /** The inputs or the witness do not satisfy the circuit. */
  FALSE_STATEMENT,
  /** The key or the job does not exist. */
  NOT_FOUND,
  /** The key exists, but does not support the operation. */
  UNSUPPORTED,
  /** The key cannot be evicted now. */
  KEY_IN_USE,
  /** The queue or the request budget is full; a retry may succeed. */
  OVERLOADED,
  /** The request exceeds a fixed limit; a retry fails too. */
  TOO_LARGE,
  /** The work does not fit in the host or device memory. */
  INSUFFICIENT_MEMORY,
  /** The client stopped sending its request. */
  UPLOAD_TIMEOUT,
  /** The witness generator exceeded its time limit. */
  WITNESS_TIMEOUT,
  /** The daemon is shutting down; another daemon may succeed. */
  STOPPING,
  /** The job was cancelled. */
  CANCELLED,
  /** A device, a key file or the daemon failed. */
  INTERNAL
}
