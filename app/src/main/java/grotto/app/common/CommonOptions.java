package grotto.app.common;

import grotto.api.internal.UserDirectories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The configuration file and the log level, as a picocli mixin. */
public class CommonOptions {
  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "TOML settings (default: ~/.config/grotto/grotto.toml).")
  private @Nullable Path file;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "error, warn, info, debug or trace.")
  private @Nullable String logLevel;

  @Option(
      names = {"-v", "--verbose"},
      description = "The same as --log-level info.")
  private boolean verbose;

  private @Nullable Configuration configuration;

  /** Returns the settings. The first call reads them and sets the log level, so call it early. */
  public final Configuration configuration() {
    if (configuration == null) {
      configuration = new Configuration(findFile(), System.getenv());
      configuration.override(Setting.LOG_LEVEL, "--verbose", verbose ? "info" : null);
      configuration.override(Setting.LOG_LEVEL, "--log-level", logLevel);
      overrideWithFlags(configuration);
      configuration.get(Setting.LOG_LEVEL, Logging::parseLevel).ifPresent(Logging::setLevel);
    }
    return configuration;
  }

  /** Overrides the settings with a subclass's flags. */
  protected void overrideWithFlags(Configuration settings) {}

  /** Returns the file to read, if it exists, when neither the flag nor GROTTO_CONFIG names one. */
  protected Path defaultFile() {
    return UserDirectories.configuration().resolve("grotto.toml");
  }

  private Optional<Path> findFile() {
    String variable = System.getenv().getOrDefault("GROTTO_CONFIG", "");
    if (file != null || !variable.isEmpty()) {
      return Optional.of(file != null ? file : Path.of(variable));
    }
    return Files.exists(defaultFile()) ? Optional.of(defaultFile()) : Optional.empty();
  }
}
