package grotto.prover.groth16;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The time spent in each {@link Phase}. Concurrent steps each count in full, so the sum can exceed
 * the elapsed time. A step within another on the same thread counts only once. Thread-safe.
 */
public final class Timings {
  private static final class RunningStep {
    final Phase phase;
    long nestedNanos;

    RunningStep(Phase phase) {
      this.phase = phase;
    }
  }

  @SuppressWarnings("ThreadLocalUsage") // Every entry is removed when its outermost step ends.
  private final ThreadLocal<@Nullable RunningStep> currentStep = new ThreadLocal<>();

  private final Consumer<Phase> onStart;
  private final Map<Phase, Duration> spent = new EnumMap<>(Phase.class);

  /** Starts with no time in any phase. */
  public Timings() {
    this(_ -> {});
  }

  /** Also notifies a listener, on the working thread, whenever a step of some phase starts. */
  public Timings(Consumer<Phase> onStart) {
    this.onStart = onStart;
  }

  /** Runs a step and adds its time to a phase, even if it fails. */
  public <T> T time(Phase phase, Supplier<T> step) {
    onStart.accept(phase);
    long start = System.nanoTime();
    RunningStep running = new RunningStep(phase);
    RunningStep outer = currentStep.get();
    currentStep.set(running);
    try {
      return step.get();
    } finally {
      long elapsedNanos = System.nanoTime() - start;
      add(phase, Duration.ofNanos(elapsedNanos - running.nestedNanos));
      if (outer == null) {
        currentStep.remove();
      } else {
        currentStep.set(outer);
        outer.nestedNanos += elapsedNanos;
        onStart.accept(outer.phase);
      }
    }
  }

  /** Like {@link #time}, for a step without a result. */
  public void run(Phase phase, Runnable step) {
    time(
        phase,
        () -> {
          step.run();
          return phase;
        });
  }

  /** Adds time to a phase. */
  public synchronized void add(Phase phase, Duration time) {
    spent.merge(phase, time, Duration::plus);
  }

  /** Adds all of another's times. */
  public void add(Timings other) {
    other.asMap().forEach(this::add);
  }

  /** Returns the time spent in a phase so far. */
  public synchronized Duration get(Phase phase) {
    return spent.getOrDefault(phase, Duration.ZERO);
  }

  /** Returns a copy of the phases that have run, in order. */
  public synchronized Map<Phase, Duration> asMap() {
    return new EnumMap<>(spent);
  }
}
