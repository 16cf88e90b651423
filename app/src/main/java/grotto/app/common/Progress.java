package grotto.app.common;

import com.google.common.util.concurrent.Uninterruptibles;
import grotto.prover.groth16.Phase;
import grotto.prover.groth16.Timings;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error. It appears only on a terminal, and only once the work has taken
 * a second; closing erases it. Any thread may report to it.
 */
public final class Progress implements AutoCloseable {
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final Duration REFRESH_INTERVAL = Duration.ofMillis(100);
  private static final int COLUMNS = 79;
  private static final int PERCENT = 100;

  private final String task;
  private final @Nullable Thread renderThread;
  private volatile double fraction;
  private volatile String step = "";

  /** Starts the timer for a task such as "Proving". */
  public Progress(String task) {
    this.task = task;
    // The launcher sets this: Java cannot detect what standard error is connected to.
    renderThread =
        Boolean.getBoolean("grotto.terminal")
            ? Thread.ofPlatform().daemon().start(this::render)
            : null;
  }

  /** Reports how much of the work is done, from 0 to 1. */
  public void setFraction(double done) {
    fraction = done;
  }

  /** Names what is being done now. */
  public void setStep(String name) {
    step = name;
  }

  /** Returns timings for one proof, whose phases move the bar. */
  @SuppressWarnings("EnumOrdinal") // The phases are declared in the order that they run.
  public Timings followPhases() {
    return new Timings(
        phase -> {
          setStep(phase.toString());
          setFraction(Math.max(fraction, (double) phase.ordinal() / Phase.values().length));
        });
  }

  private void render() {
    try {
      Thread.sleep(DELAY);
      try (ProgressBar bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(PERCENT)
              .startsFrom(0, DELAY)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis((int) REFRESH_INTERVAL.toMillis())
              .setConsumer(new DelegatingProgressBarConsumer(Progress::replaceLine, COLUMNS))
              .continuousUpdate()
              .hideEta()
              .build()) {
        while (true) {
          bar.stepTo((long) (fraction * PERCENT)).setExtraMessage(step);
          Thread.sleep(REFRESH_INTERVAL);
        }
      } finally {
        replaceLine("");
      }
    } catch (InterruptedException _) {
      // The work has ended.
    }
  }

  /**
   * Replaces the line, with wrapping off so that a narrow terminal truncates it and does not
   * scroll.
   */
  private static void replaceLine(String line) {
    System.err.print("\r\033[K\033[?7l" + line + "\033[?7h\r");
  }

  @Override
  public void close() {
    if (renderThread != null) {
      renderThread.interrupt();
      Uninterruptibles.joinUninterruptibly(renderThread);
    }
  }
}
