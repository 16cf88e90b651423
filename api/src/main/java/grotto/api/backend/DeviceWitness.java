package grotto.api.backend;

import grotto.api.r1cs.Witness;

/**
 * A witness on a device. The device may keep results here that several MSMs share, such as a sort.
 */
public interface DeviceWitness extends Handle {
  /** Returns the witness that was uploaded. */
  Witness witness();
}
