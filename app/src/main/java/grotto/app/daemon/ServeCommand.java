package grotto.app.daemon;

import grotto.app.common.Logging;
import grotto.app.common.Outputs;
import grotto.prover.engine.EngineBuilder;
import grotto.prover.format.internal.FileKind;
import grotto.server.Daemon;
import grotto.server.DaemonSettings;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code grotto serve}. */
@Command(
    name = "serve",
    description = "Run the proving daemon, for Curio and for circom clients.",
    footer = {
      "%nExample:",
      "  grotto serve -l 127.0.0.1:9820 --status-listen 127.0.0.1:9821",
      "  grotto serve --http-listen 127.0.0.1:9822 --circom-directory keys"
    })
public final class ServeCommand implements Callable<Integer> {
  @Mixin private final DaemonOptions options = new DaemonOptions();

  @Override
  public Integer call() throws IOException {
    Logging.asService();
    DaemonSettings settings =
        new DaemonSettingsReader(options.configuration(), options.allowTestParameters)
            .readSettings();
    EngineBuilder engine =
        new EngineSettings(options.configuration()).createBuilder(options.backends());
    if (options.trace != null) {
      Outputs.require(options.trace, FileKind.JSON);
    }
    Daemon daemon = Daemon.start(settings, engine, Optional.ofNullable(options.trace));
    return ServiceLifecycle.run(daemon, daemon::drain, daemon::awaitTermination);
  }
}
