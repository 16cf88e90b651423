package grotto.app.daemon;

import grotto.app.common.BackendOptions;
import grotto.app.common.Configuration;
import grotto.app.common.Setting;
import grotto.prover.engine.EngineBuilder;
import grotto.server.DaemonSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the commands that prove for Lotus and Damocles, as a picocli mixin. */
final class AdapterOptions extends BackendOptions {
  @Option(names = "--params", paramLabel = "DIR", description = "Filecoin's parameter files.")
  private @Nullable String parameters;

  @Option(
      names = "--allow-test-params",
      description = "Accept Filecoin parameters that the chain rejects.")
  private boolean allowTestParameters;

  @Override
  protected void overrideWithFlags(Configuration settings) {
    super.overrideWithFlags(settings);
    settings.override(Setting.PARAMETERS, "--params", parameters);
  }

  DaemonSettings readSettings() {
    return new DaemonSettingsReader(configuration(), allowTestParameters).readSettings();
  }

  EngineBuilder createEngineBuilder() {
    return new EngineSettings(configuration()).createBuilder(backends());
  }
}
