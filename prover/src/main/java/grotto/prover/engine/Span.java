package grotto.prover.engine;

/**
 * An interval of work, for timelines. Times are those of {@link System#nanoTime}.
 *
 * @param label the job's label, or the key's name for {@link Stage#KEY}
 * @param device the device's index in the engine, or {@link #HOST}
 */
public record Span(String label, int partition, Stage stage, int device, long start, long end) {
  /** The device of work that runs on none. */
  public static final int HOST = -1;
}
