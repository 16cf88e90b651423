package grotto.api.internal;

import java.nio.file.Path;

/** Grotto's directories in the user's home, by the XDG Base Directory specification. */
public final class UserDirectories {
  private UserDirectories() {}

  /** Returns the directory of the default configuration file. */
  public static Path configuration() {
    return resolveDirectory("XDG_CONFIG_HOME", ".config");
  }

  /** Returns the directory for data that can be regenerated. */
  public static Path cache() {
    return resolveDirectory("XDG_CACHE_HOME", ".cache");
  }

  private static Path resolveDirectory(String variable, String defaultName) {
    String base = System.getenv().getOrDefault(variable, "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return base.isEmpty() ? Path.of(home, defaultName, "grotto") : Path.of(base, "grotto");
  }
}
