package grotto.api.backend;

import grotto.api.BackendException;

/** Work does not fit in memory or in a limit on it. The device is still sound. */
public final class InsufficientMemoryException extends BackendException {
  private final long requiredBytes;
  private final long availableBytes;

  /** Names the memory, such as "device memory", and gives both amounts in bytes. */
  public InsufficientMemoryException(String memory, long requiredBytes, long availableBytes) {
    super(
        "not enough "
            + memory
            + ": "
            + requiredBytes
            + " bytes needed, "
            + availableBytes
            + " available");
    this.requiredBytes = requiredBytes;
    this.availableBytes = availableBytes;
  }

  /** Returns the bytes asked for. */
  public long requiredBytes() {
    return requiredBytes;
  }

  /** Returns the bytes that could be had. */
  public long availableBytes() {
    return availableBytes;
  }
}
