package grotto.prover.engine;

import java.time.Duration;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BooleanSupplier;

/**
 * Lets critical work pause all other work at its checkpoints. Tokens that are held continuously
 * preempt only in every other time slice, so that paused work can neither starve nor block the
 * critical work indefinitely. Thread-safe.
 */
final class PreemptionGate {
  private static final long SLICE_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long POLL_INTERVAL_MILLIS = 50;

  private volatile int tokenCount;
  private volatile long preemptedSinceNanos;

  /** Held while critical work runs. */
  final class Token implements AutoCloseable {
    private boolean held;

    @Override
    public void close() {
      if (held) {
        held = false;
        addTokens(-1);
      }
    }
  }

  Token acquireTokenIf(boolean isCritical) {
    Token token = new Token();
    if (isCritical) {
      token.held = true;
      addTokens(1);
    }
    return token;
  }

  private synchronized void addTokens(int count) {
    if (tokenCount == 0) {
      preemptedSinceNanos = System.nanoTime();
    }
    tokenCount = tokenCount + count;
    notifyAll();
  }

  /** Returns a checkpoint hook. It runs {@code poll}, which may throw, also while it pauses. */
  Runnable createHook(BooleanSupplier isCritical, Runnable poll) {
    ForkJoinPool.ManagedBlocker pause =
        new ForkJoinPool.ManagedBlocker() {
          @Override
          public boolean isReleasable() {
            poll.run();
            return canProceed() || isCritical.getAsBoolean();
          }

          @Override
          public boolean block() throws InterruptedException {
            awaitChange();
            return false;
          }
        };
    return () -> {
      try {
        if (!pause.isReleasable()) {
          // The critical work may need this pool, which therefore adds a thread.
          ForkJoinPool.managedBlock(pause);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    };
  }

  @SuppressWarnings("WaitNotInLoop") // managedBlock loops.
  private synchronized void awaitChange() throws InterruptedException {
    if (!canProceed()) {
      wait(POLL_INTERVAL_MILLIS);
    }
  }

  private boolean canProceed() {
    return tokenCount == 0 || (System.nanoTime() - preemptedSinceNanos) / SLICE_NANOS % 2 == 1;
  }
}
