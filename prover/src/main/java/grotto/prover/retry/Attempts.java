package grotto.prover.retry;

import grotto.api.BackendException;
import grotto.api.backend.Device;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs the attempts of one proof.
 *
 * @param <P> a device's result
 */
public interface Attempts<P> {
  /** One device's computation of the MSMs. */
  interface Attempt<P> {
    /** Returns the device's name for messages. */
    String deviceName();

    /** Returns the result, or throws the device's failure. */
    P getProof();

    /** Runs a check on the same device. */
    void runOnDevice(Consumer<Device> check);

    /** Reports that this attempt failed through the device's fault. */
    void recordFault(BackendException fault);
  }

  /** Computes the MSMs, on a device that has not failed this proof if there is one. */
  Attempt<P> runAttempt();

  /** Runs a whole proof's computation on the host, if that is possible within the budget. */
  default Optional<P> computeOnHost(Function<Device, P> computation) {
    return Optional.empty();
  }

  /** Runs a whole proof's computation on the last attempt's device. */
  P computeOnDevice(Function<Device, P> computation);
}
