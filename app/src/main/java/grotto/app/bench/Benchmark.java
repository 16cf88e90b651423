package grotto.app.bench;

import grotto.api.curve.Curve;
import grotto.app.common.BackendOptions;
import grotto.prover.backends.OpenDevice;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A benchmark of one device, on either curve. */
abstract class Benchmark implements Runnable {
  @Mixin final BackendOptions options = new BackendOptions();
  @Mixin final Session session = new Session();

  @Option(
      names = "--curves",
      split = ",",
      paramLabel = "CURVE",
      description = "${COMPLETION-CANDIDATES} (default: both).")
  List<Curve> curves = Arrays.asList(Curve.values());

  @Override
  public final void run() {
    session.start();
    try (OpenDevice open = options.backends().build().open(Long.MAX_VALUE);
        ForkJoinPool pool = new ForkJoinPool(options.threads())) {
      System.out.println("# " + open);
      pool.submit(() -> run(open)).join();
    }
  }

  /** Times and reports each row. */
  abstract void run(OpenDevice open);
}
