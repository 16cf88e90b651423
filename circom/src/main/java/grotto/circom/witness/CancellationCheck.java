package grotto.circom.witness;

import grotto.api.Checkpoint;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** Aborts one calculation on an interrupt, at the checkpoint hook's request, or on a timeout. */
final class CancellationCheck implements Runnable {
  private final String generatorName;
  private final Duration timeout;
  private long remainingNanos;
  private long resumedAtNanos = System.nanoTime();

  CancellationCheck(String generatorName, Duration timeout) {
    this.generatorName = generatorName;
    this.timeout = timeout;
    this.remainingNanos = TimeUnit.NANOSECONDS.convert(timeout);
  }

  @Override
  public void run() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the witness calculation was interrupted");
    }
    remainingNanos -= System.nanoTime() - resumedAtNanos;
    if (remainingNanos < 0) {
      throw new WitnessTimeoutException(
          "%s: the witness generator exceeded its timeout of %d ms"
              .formatted(generatorName, timeout.toMillis()));
    }
    // The hook blocks while the job is preempted, which does not count against the timeout.
    Checkpoint.pass();
    resumedAtNanos = System.nanoTime();
  }
}
