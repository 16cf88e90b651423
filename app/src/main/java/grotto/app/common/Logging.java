package grotto.app.common;

import grotto.api.BadInputException;
import java.util.List;
import java.util.Locale;

/**
 * Sets up slf4j-simple, which writes to standard error. It reads its settings once, when the first
 * logger is created, so a command class must not hold a logger in a field.
 */
public final class Logging {
  private static final String PREFIX = "org.slf4j.simpleLogger.";
  private static final List<String> LEVELS = List.of("error", "warn", "info", "debug", "trace");

  private Logging() {}

  /** Shows warnings and errors, without decoration, for a one-shot command. */
  public static void start() {
    setLevel("warn");
    // Naming the provider avoids a service lookup at start-up.
    System.setProperty("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
    System.setProperty(PREFIX + "showThreadName", "false");
    System.setProperty(PREFIX + "showLogName", "false");
  }

  /** Also shows INFO messages, with times and sources. Call it before reading the configuration. */
  public static void asService() {
    setLevel("info");
    System.setProperty(PREFIX + "showDateTime", "true");
    System.setProperty(PREFIX + "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
    System.setProperty(PREFIX + "showShortLogName", "true");
  }

  static void setLevel(String level) {
    System.setProperty(PREFIX + "defaultLogLevel", level);
  }

  static String parseLevel(String text) {
    String level = text.toLowerCase(Locale.ROOT);
    if (!LEVELS.contains(level)) {
      throw new BadInputException(
          "'" + text + "' is not a log level; choose from " + String.join(", ", LEVELS));
    }
    return level;
  }
}
