package grotto.app.common;

import com.google.common.base.CharMatcher;
import grotto.prover.groth16.Timings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** The formats in which commands print their results. */
public final class Reports {
  private Reports() {}

  /** Prints maps, lists, records and plain values as JSON on standard output. */
  public static void printJson(Object value) {
    System.out.println(
        JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(value));
  }

  /** Replaces control characters, so that text from users' files cannot inject terminal escapes. */
  public static String toSingleLine(String text) {
    return CharMatcher.javaIsoControl().collapseFrom(text, ' ');
  }

  /** Returns a line for each entry, with the values in one column. */
  public static String formatTable(Map<String, ?> rows) {
    int width = rows.keySet().stream().mapToInt(String::length).max().orElse(0);
    return rows.entrySet().stream()
        .map(row -> row.getKey() + " ".repeat(width + 2 - row.getKey().length()) + row.getValue())
        .collect(Collectors.joining("\n"));
  }

  /** Returns a line for each phase that ran. */
  public static String formatPhaseTable(Timings timings) {
    Map<String, String> rows = new LinkedHashMap<>();
    toPhaseSeconds(timings)
        .forEach(
            (phase, seconds) ->
                rows.put("  " + phase, String.format(Locale.ROOT, "%9.1f ms", seconds * 1e3)));
    return formatTable(rows);
  }

  public static Map<String, Double> toPhaseSeconds(Timings timings) {
    Map<String, Double> seconds = new LinkedHashMap<>();
    timings.asMap().forEach((phase, time) -> seconds.put(phase.toString(), toSeconds(time)));
    return seconds;
  }

  public static double toSeconds(Duration time) {
    return time.toNanos() / 1e9;
  }

  /** Returns a time such as "0.42 s". */
  public static String formatDuration(Duration time) {
    return String.format(Locale.ROOT, "%.2f s", toSeconds(time));
  }
}
