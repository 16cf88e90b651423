package grotto.api.backend;

import grotto.api.r1cs.Witness;

/** The handle of a device that reads witnesses in place. */
final class HostWitness implements DeviceWitness {
  private final Witness witness;
  private volatile boolean closed;

  HostWitness(Witness witness) {
    this.witness = witness;
  }

  @Override
  public Witness witness() {
    if (closed) {
      throw new IllegalStateException("the witness handle is closed");
    }
    return witness;
  }

  @Override
  public void close() {
    closed = true;
  }
}
