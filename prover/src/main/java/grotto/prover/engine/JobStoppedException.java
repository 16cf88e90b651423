package grotto.prover.engine;

import java.time.Duration;
import java.util.concurrent.CancellationException;

/** A job was cancelled, timed out, or its engine was closed. */
public final class JobStoppedException extends CancellationException {
  private final boolean timedOut;

  private JobStoppedException(String message, boolean timedOut) {
    super(message);
    this.timedOut = timedOut;
  }

  static JobStoppedException cancelled() {
    return new JobStoppedException("cancelled", false);
  }

  static JobStoppedException timedOut(Duration timeout) {
    return new JobStoppedException("not done within " + timeout.toMillis() + " ms", true);
  }

  static JobStoppedException engineClosed() {
    return new JobStoppedException("the engine was closed", false);
  }

  /** Returns whether the job's own timeout stopped it. */
  public boolean timedOut() {
    return timedOut;
  }
}
