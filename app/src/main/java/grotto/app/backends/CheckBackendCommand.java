package grotto.app.backends;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Backend;
import grotto.api.backend.DeviceInfo;
import grotto.api.conformance.Check;
import grotto.api.conformance.Conformance;
import grotto.app.common.BackendOptions;
import grotto.prover.backends.Backends;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto backends check}. */
@Command(
    name = "check",
    description = "Run the conformance suite on a backend's devices.",
    footer = {"%nExample:", "  grotto backends check opencl --gpu"})
final class CheckBackendCommand implements Runnable {
  private static final int MAX_LOG_LIMIT = 26;

  @Mixin private final BackendOptions options = new BackendOptions();

  @Parameters(paramLabel = "NAME", description = "The backend.")
  private String name = "";

  @Option(names = "--gpu", description = "Fail unless the devices are real GPUs.")
  private boolean gpu;

  @Option(
      names = "--max-log",
      paramLabel = "K",
      description = "Test sizes up to 2^K (default: 22 on a GPU, 21 on the host, else 12).")
  private @Nullable Integer maxLog;

  private int passedCount;
  private int failedCount;

  @Override
  public void run() {
    if (maxLog != null && (maxLog < 4 || maxLog > MAX_LOG_LIMIT)) {
      throw new BadInputException(
          "--max-log must be from 4 to " + MAX_LOG_LIMIT + ", not " + maxLog);
    }
    Backends backends = options.backends().backend(name).build();
    Backends.Choice choice = backends.choose(Long.MAX_VALUE);
    for (DeviceInfo device : choice.devices()) {
      String title = choice.backend().name() + " device " + device.index();
      if (gpu && !device.gpu()) {
        throw new BackendException(title + " (" + device.name() + ") is not a GPU");
      }
      System.out.println(title + ": " + device.name());
      int log = Objects.requireNonNullElse(maxLog, getDefaultMaxLog(choice.backend(), device));
      try (Stream<Check> checks =
          Conformance.checks(choice.backend(), device, backends.limits(), log)) {
        checks.forEachOrdered(this::runCheck);
      }
    }
    System.out.println(passedCount + " passed, " + failedCount + " failed");
    if (failedCount > 0) {
      throw new BackendException(choice.backend().name() + " failed " + failedCount + " checks");
    }
  }

  /** A CPU behind a driver, or an unoptimised plugin, is too slow for large sizes. */
  private static int getDefaultMaxLog(Backend backend, DeviceInfo device) {
    return device.gpu() ? 22 : backend.onHost() ? 21 : 12;
  }

  private void runCheck(Check check) {
    try {
      check.body().run();
      System.out.println("  ok    " + check.name());
      passedCount++;
    } catch (AssertionError | LinkageError | RuntimeException e) {
      System.out.println(
          "  FAIL  " + check.name() + ": " + (e instanceof AssertionError ? e.getMessage() : e));
      LoggerFactory.getLogger(CheckBackendCommand.class).debug("The check failed", e);
      failedCount++;
    }
  }
}
