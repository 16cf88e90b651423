package grotto.tests.engine;

import grotto.api.Checkpoint;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits that only a test's own timeout ends. */
public final class Waiting {
  private Waiting() {}

  /** Simulates long work: it passes checkpoints until the latch opens. */
  public static void pollCheckpointsUntil(CountDownLatch latch) {
    try {
      while (!latch.await(1, TimeUnit.MILLISECONDS)) {
        Checkpoint.pass();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public static void waitUntil(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        Thread.sleep(2);
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
