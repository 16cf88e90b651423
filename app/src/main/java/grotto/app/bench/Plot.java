package grotto.app.bench;

import com.google.common.xml.XmlEscapers;
import grotto.prover.format.internal.AtomicFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A log-log plot of time against size, with a line for each workload and prover and a bar for the
 * range.
 */
final class Plot {
  private static final int LEFT = 70;
  private static final int TOP = 20;
  private static final int WIDTH = 560;
  private static final int HEIGHT = 400;
  private static final int LEGEND_WIDTH = 400;
  private static final int LINE_HEIGHT = 18;
  private static final double GOLDEN_ANGLE = 137.5;

  private final StringBuilder svg = new StringBuilder();
  private final int firstLog;
  private final int lastLog;
  private final int firstDecade;
  private final int lastDecade;

  private Plot(List<Row> rows) {
    DoubleSummaryStatistics logs = rows.stream().mapToDouble(Plot::log).summaryStatistics();
    DoubleSummaryStatistics decades =
        rows.stream()
            .flatMap(row -> row.millis().stream())
            .mapToDouble(Math::log10)
            .summaryStatistics();
    firstLog = (int) Math.ceil(logs.getMin()) - 1;
    lastLog = (int) Math.floor(logs.getMax()) + 1;
    firstDecade = (int) Math.floor(decades.getMin());
    lastDecade = (int) Math.floor(decades.getMax()) + 1;
  }

  static void write(List<Row> rows, Path file) {
    AtomicFile.write(file, new Plot(rows).renderSvg(rows).getBytes(StandardCharsets.UTF_8));
  }

  private String renderSvg(List<Row> rows) {
    Map<String, List<Row>> series = new LinkedHashMap<>();
    for (Row row : rows) {
      series.computeIfAbsent(row.work() + ", " + row.by(), _ -> new ArrayList<>()).add(row);
    }
    appendFormatted(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif'"
            + " font-size='12'><rect width='100%%' height='100%%' fill='white'/>",
        LEFT + WIDTH + LEGEND_WIDTH, 3 * TOP + Math.max(HEIGHT, series.size() * LINE_HEIGHT));
    drawGrid();
    int index = 0;
    for (Map.Entry<String, List<Row>> line : series.entrySet()) {
      drawSeries(line.getKey(), line.getValue(), index++);
    }
    return svg + "</svg>\n";
  }

  private void drawGrid() {
    for (int log = firstLog; log <= lastLog; log++) {
      appendFormatted("<path d='M%.1f %d v%d' stroke='#ddd'/>", x(log), TOP, HEIGHT);
      appendFormatted(
          "<text x='%.1f' y='%d' text-anchor='middle'>2^%d</text>",
          x(log), TOP + HEIGHT + LINE_HEIGHT, log);
    }
    for (int decade = firstDecade; decade <= lastDecade; decade++) {
      double millis = Math.pow(10, decade);
      appendFormatted("<path d='M%d %.1f h%d' stroke='#ddd'/>", LEFT, y(millis), WIDTH);
      appendFormatted(
          "<text x='%d' y='%.1f' text-anchor='end'>%s ms</text>",
          LEFT - 4, y(millis) + 4, Row.formatNumber(millis));
    }
  }

  private void drawSeries(String name, List<Row> rows, int index) {
    appendFormatted(
        "<g color='hsl(%.0f,70%%,40%%)' stroke='currentColor' fill='currentColor'>",
        index * GOLDEN_ANGLE % 360);
    rows.sort(Comparator.comparingLong(Row::size));
    appendFormatted("<polyline fill='none' points='");
    rows.forEach(row -> appendFormatted("%.1f,%.1f", x(log(row)), y(row.median())));
    appendFormatted("'/>");
    for (Row row : rows) {
      appendFormatted(
          "<path d='M%.1f %.1f V%.1f'/>",
          x(log(row)), y(Collections.min(row.millis())), y(Collections.max(row.millis())));
      appendFormatted(
          "<circle cx='%.1f' cy='%.1f' r='3'><title>%s ms</title></circle>",
          x(log(row)), y(row.median()), Row.formatNumber(row.median()));
    }
    appendFormatted(
        "<text x='%d' y='%d' stroke='none'>%s</text></g>",
        LEFT + WIDTH + LINE_HEIGHT,
        TOP + (index + 1) * LINE_HEIGHT,
        XmlEscapers.xmlContentEscaper().escape(name));
  }

  private static double log(Row row) {
    return Math.log((double) row.size()) / Math.log(2);
  }

  private double x(double log) {
    return LEFT + WIDTH * (log - firstLog) / (lastLog - firstLog);
  }

  private double y(double millis) {
    return TOP + HEIGHT * (lastDecade - Math.log10(millis)) / (lastDecade - firstDecade);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the module path.
  private void appendFormatted(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
