package grotto.prover.backends;

import grotto.api.backend.Device;

/**
 * A device that supports every ability, and the name of the backend that it was chosen from. What
 * that backend does not support runs on the host.
 */
public record OpenDevice(String backend, Device device) implements AutoCloseable {
  @Override
  public void close() {
    device.close();
  }

  /** Returns a description such as {@code cuda (NVIDIA H100 80GB HBM3)}. */
  @Override
  public String toString() {
    return backend + " (" + device.info().name() + ")";
  }
}
