package grotto.app.bench;

import grotto.api.internal.ByteSizes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One line of a benchmark's table. Its JSON form is what harnesses around other provers write too.
 *
 * @param work what was timed, such as {@code msm bn254 G1 uniform}
 * @param size the points, elements or rows of the domain
 * @param by the prover or backend that ran it
 * @param millis the time of each run
 * @param details other figures, in order. A name ends in its unit: " ms", " bytes" or none.
 */
public record Row(
    String work, long size, String by, List<Double> millis, Map<String, Double> details) {
  /** The detail that gives the mean CPU time of a run. */
  static final String PROCESSOR = "processor ms";

  /** Returns the median time. */
  public double median() {
    return median(millis);
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  String toText() {
    var runs = millis.stream().mapToDouble(time -> time).summaryStatistics();
    return "%-36s %7s  %-14s %8s ms  (%s to %s, %s runs)  %s"
        .formatted(
            work,
            Sizes.format(size),
            by,
            formatNumber(median()),
            formatNumber(runs.getMin()),
            formatNumber(runs.getMax()),
            runs.getCount(),
            details.entrySet().stream()
                .map(detail -> formatDetail(detail.getKey(), detail.getValue()))
                .collect(Collectors.joining(", ")));
  }

  /** Formats at least three significant digits, from 0.1 up. */
  static String formatNumber(double value) {
    String format = value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : value >= 1 ? "%.2f" : "%.3f";
    return String.format(Locale.ROOT, format, value);
  }

  private static String formatDetail(String name, double value) {
    if (name.endsWith(" bytes")) {
      return name.replace("bytes", ByteSizes.formatBytes((long) value));
    }
    return name.endsWith(" ms")
        ? name.replace(" ms", " " + formatNumber(value) + " ms")
        : name + " " + formatNumber(value);
  }
}
