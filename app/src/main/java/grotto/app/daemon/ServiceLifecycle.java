package grotto.app.daemon;

import grotto.app.common.ExitCodes;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Runs a service until it terminates, and drains it on SIGTERM. */
final class ServiceLifecycle {
  private ServiceLifecycle() {}

  /** Takes ownership of a started {@code service}, and returns the exit code. */
  static int run(Closeable service, Runnable drain, Runnable awaitTermination) throws IOException {
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    try {
      try (service) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> drainAndHalt(drain, exitCode)));
        awaitTermination.run();
      }
      exitCode.complete(ExitCodes.DONE);
      return ExitCodes.DONE;
    } finally {
      exitCode.complete(ExitCodes.MACHINE_FAILED);
    }
  }

  /** By default the JVM exits with 128 plus the signal, which supervisors treat as a failure. */
  private static void drainAndHalt(Runnable drain, CompletableFuture<Integer> exitCode) {
    if (!exitCode.isDone()) {
      drain.run();
      Runtime.getRuntime().halt(exitCode.join());
    }
  }
}
