package grotto.api.internal;

import grotto.api.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Loops shared among the threads of the caller's {@link ForkJoinPool}, or of the common pool.
 * Unlike a parallel stream, a loop that fails returns only when no thread still runs its body, so
 * the caller can free the memory that the body used.
 */
public final class Parallel {
  /** The body of a loop. */
  @FunctionalInterface
  public interface Range {
    /** Handles the indices from {@code from} up to, but not including, {@code to}. */
    void run(long from, long to);
  }

  private Parallel() {}

  /** Returns how many threads a loop started here would use. */
  public static int threadCount() {
    ForkJoinPool pool = ForkJoinTask.getPool();
    return pool == null ? ForkJoinPool.getCommonPoolParallelism() + 1 : pool.getParallelism();
  }

  /**
   * Covers [0, count) with ranges that start at multiples of {@code grain}, passing the caller's
   * {@link Checkpoint} before each. Rethrows the first failure.
   */
  public static void forRanges(long count, long grain, Range body) {
    Runnable hook = Checkpoint.currentHook();
    AtomicLong next = new AtomicLong();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable drain =
        () -> {
          try {
            for (long from; failure.get() == null && (from = next.getAndAdd(grain)) < count; ) {
              hook.run();
              body.run(from, Math.min(count, from + grain));
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<ForkJoinTask<?>> forked = new ArrayList<>();
    for (long i = Math.min(threadCount(), Math.ceilDiv(count, grain)); i > 1; i--) {
      forked.add(ForkJoinTask.adapt(() -> Checkpoint.runWithHook(hook, drain)).fork());
    }
    drain.run();
    for (ForkJoinTask<?> task : forked.reversed()) {
      if (!task.tryUnfork()) {
        task.quietlyJoin();
      }
    }
    switch (failure.get()) {
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
  }
}
