package grotto.api;

import java.util.function.Supplier;

/**
 * Where long work can be paused or stopped. A scheduler binds a hook around a job; the job, and the
 * backend under it, call {@link #pass} between steps of bounded length, holding no lock.
 */
public final class Checkpoint {
  private static final ScopedValue<Runnable> HOOK = ScopedValue.newInstance();

  private Checkpoint() {}

  /** Runs {@code work} with a hook that may block, to pause it, or throw, to stop it. */
  public static <T> T callWithHook(Runnable hook, Supplier<T> work) {
    return ScopedValue.where(HOOK, hook).call(work::get);
  }

  /** Like {@link #callWithHook}, for work without a result. */
  public static void runWithHook(Runnable hook, Runnable work) {
    ScopedValue.where(HOOK, hook).run(work);
  }

  /** Runs the calling thread's hook, if it has one. */
  public static void pass() {
    currentHook().run();
  }

  /** Returns the calling thread's hook, for threads that work on its behalf. */
  public static Runnable currentHook() {
    return HOOK.orElse(() -> {});
  }
}
