package grotto.prover.groth16;

import grotto.api.BackendException;
import grotto.api.backend.Device;
import grotto.api.r1cs.Witness;
import grotto.prover.retry.Attempts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The attempts of {@link Prover#prove}, which run on the caller's thread. */
final class LocalAttempts implements Attempts<UnblindedProof>, AutoCloseable {
  private final Prover prover;
  private final Witness witness;
  private final Timings timings;
  private final @Nullable Supplier<Device> fallbackOpener;
  private final List<BackendException> faults = new ArrayList<>();
  private @Nullable Device fallback;
  private int attemptCount;

  /** If {@code fallbackOpener} is not null, every retry runs on the device that it opens. */
  LocalAttempts(
      Prover prover, Witness witness, Timings timings, @Nullable Supplier<Device> fallbackOpener) {
    this.prover = prover;
    this.witness = witness;
    this.timings = timings;
    this.fallbackOpener = fallbackOpener;
  }

  @Override
  public Attempt<UnblindedProof> runAttempt() {
    if (++attemptCount == 2 && fallbackOpener != null) {
      fallback = fallbackOpener.get();
    }
    Device device = getDevice();
    return new Attempt<>() {
      @Override
      public String deviceName() {
        return device.info().name();
      }

      @Override
      public UnblindedProof getProof() {
        if (fallback == null) {
          return prover.computeMsms(List.of(witness), timings).getFirst();
        }
        return Prover.loadAndCompute(prover.key(), device, witness, timings);
      }

      @Override
      public void runOnDevice(Consumer<Device> check) {
        check.accept(device);
      }

      @Override
      public void recordFault(BackendException fault) {
        faults.add(fault);
      }
    };
  }

  @Override
  public UnblindedProof computeOnDevice(Function<Device, UnblindedProof> computation) {
    return computation.apply(getDevice());
  }

  private Device getDevice() {
    return fallback == null ? prover.device() : fallback;
  }

  /** Returns a verified proof, and logs the faults that a retry overcame. */
  ProvedStatement prove() {
    ProvedStatement proved = RetryPolicy.prove(prover.key(), witness, this, timings);
    for (BackendException fault : faults) {
      LoggerFactory.getLogger(Prover.class)
          .warn("{}; another attempt gave a valid proof", fault.getMessage());
    }
    return proved;
  }

  @Override
  public void close() {
    if (fallback != null) {
      fallback.close();
    }
  }
}
