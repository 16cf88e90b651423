package grotto.prover.groth16;

import static java.util.Objects.requireNonNull;

import grotto.api.internal.Parallel;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A computation that runs once, alone or concurrently with others, and keeps its result. */
final class Task<T> {
  private final Supplier<T> computation;
  private volatile @Nullable T result;

  private Task(Supplier<T> computation) {
    this.computation = computation;
  }

  static <T> Task<T> of(Supplier<T> computation) {
    return new Task<>(computation);
  }

  /**
   * Runs tasks on {@link Parallel}'s threads, and throws the first failure once none is running.
   */
  static void runConcurrently(List<? extends Task<?>> tasks) {
    Parallel.forRanges(tasks.size(), 1, (index, _) -> tasks.get((int) index).run());
  }

  /** Runs computations concurrently, and returns their results in order. */
  static <T> List<T> invokeAll(List<Supplier<T>> computations) {
    List<Task<T>> tasks = computations.stream().map(Task::of).toList();
    runConcurrently(tasks);
    return tasks.stream().map(Task::result).toList();
  }

  void run() {
    result = computation.get();
  }

  T result() {
    return requireNonNull(result, "the task has not run");
  }
}
