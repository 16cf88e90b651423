package grotto.app.daemon;

import grotto.app.common.BackendOptions;
import grotto.app.common.Configuration;
import grotto.app.common.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code grotto serve}, as a picocli mixin. */
final class DaemonOptions extends BackendOptions {
  @Option(
      names = {"-l", "--listen"},
      paramLabel = "ADDRESS",
      description = "host:port or unix:///path (default: a private Unix socket).")
  private @Nullable String listen;

  @Option(
      names = "--status-listen",
      paramLabel = "HOST:PORT",
      description = "Serve the status page, /status and /metrics here.")
  private @Nullable String statusListen;

  @Option(
      names = "--http-listen",
      paramLabel = "HOST:PORT",
      description = "Serve circom proving and verification over HTTP here.")
  private @Nullable String httpListen;

  @Option(
      names = "--circom-directory",
      paramLabel = "DIR",
      description = "Serve each NAME.zkey in this directory, with NAME.wasm if present.")
  private @Nullable String circomDirectory;

  @Option(names = "--params", paramLabel = "DIR", description = "Filecoin's parameter files.")
  private @Nullable String parameters;

  @Option(
      names = "--allow-test-params",
      description = "Accept Filecoin parameters that the chain rejects, and forgeable circom keys.")
  boolean allowTestParameters;

  @Option(names = "--trace", paramLabel = "FILE", description = "Write a timeline for Perfetto.")
  @Nullable Path trace;

  @Override
  protected void overrideWithFlags(Configuration settings) {
    super.overrideWithFlags(settings);
    settings.override(Setting.LISTEN, "--listen", listen);
    settings.override(Setting.STATUS_LISTEN, "--status-listen", statusListen);
    settings.override(Setting.HTTP_LISTEN, "--http-listen", httpListen);
    settings.override(Setting.CIRCOM_DIRECTORY, "--circom-directory", circomDirectory);
    settings.override(Setting.PARAMETERS, "--params", parameters);
  }

  @Override
  protected Path defaultFile() {
    return Files.exists(super.defaultFile()) ? super.defaultFile() : Path.of("/data/zk/cuzk.toml");
  }
}
