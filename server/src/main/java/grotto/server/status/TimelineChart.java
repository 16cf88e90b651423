package grotto.server.status;

import static grotto.server.status.StatusPage.escapeHtml;

import grotto.prover.engine.Partition;
import grotto.prover.engine.Span;
import grotto.prover.engine.Stage;
import grotto.server.jobs.Snapshot;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Draws the last minute's spans as SVG, one chart for each device and one for the host. */
final class TimelineChart {
  private static final long MAX_WINDOW_NANOS = Duration.ofMinutes(1).toNanos();
  private static final long MIN_WINDOW_NANOS = Duration.ofSeconds(5).toNanos();
  private static final int ROW_HEIGHT = 18;
  private static final double PERCENT_PER_LETTER = 0.7;
  private static final Set<Stage> ACTIVE_STAGES = Set.of(Stage.WITNESS, Stage.DEVICE, Stage.VERIFY);

  private final long nowNanos = System.nanoTime();
  private final List<Span> spans;
  private final long windowNanos;

  TimelineChart(Snapshot snapshot, Timeline timeline) {
    Stream<Span> running =
        snapshot
            .streamPartitions()
            .map(Partition::getCurrentSpan)
            .filter(span -> ACTIVE_STAGES.contains(span.stage()));
    spans =
        Stream.concat(timeline.copySpans().stream(), running)
            .filter(span -> nowNanos - span.end() < MAX_WINDOW_NANOS)
            .sorted(Comparator.comparingLong(span -> span.start() - nowNanos))
            .toList();
    windowNanos =
        Math.clamp(
            spans.isEmpty() ? 0 : nowNanos - spans.getFirst().start(),
            MIN_WINDOW_NANOS,
            MAX_WINDOW_NANOS);
  }

  long windowSeconds() {
    return Math.round(windowNanos / 1e9);
  }

  String renderSvg(int device) {
    RowAllocator rows = new RowAllocator();
    int rowCount = 1;
    StringBuilder bars = new StringBuilder();
    for (Span span : spans) {
      if (span.device() == device) {
        int row = rows.allocateRow(span);
        rowCount = Math.max(rowCount, row + 1);
        bars.append(renderBar(span, row));
      }
    }
    return "<svg width=\"100%%\" height=\"%s\">%s</svg>".formatted(rowCount * ROW_HEIGHT, bars);
  }

  /** A nested svg clips the label to its bar. */
  private String renderBar(Span span, int row) {
    double left = Math.max(0, 100 - 100.0 * (nowNanos - span.start()) / windowNanos);
    double width = Math.max(0.1, 100 - 100.0 * (nowNanos - span.end()) / windowNanos - left);
    String stage = span.stage().name().toLowerCase(Locale.ROOT);
    String label =
        escapeHtml(span.label()) + (span.stage() == Stage.KEY ? "" : " #" + span.partition());
    return String.format(
        Locale.ROOT,
        "<svg x=\"%.2f%%\" y=\"%d\" width=\"%.2f%%\" height=\"%d\"><title>%s: %s, %d ms</title>"
            + "<rect class=\"%s\" width=\"100%%\" height=\"100%%\"/>%s</svg>",
        left,
        row * ROW_HEIGHT,
        width,
        ROW_HEIGHT - 2,
        label,
        stage,
        Duration.ofNanos(span.end() - span.start()).toMillis(),
        stage,
        width > 4 * PERCENT_PER_LETTER ? "<text x=\"3\" y=\"12\">" + label + "</text>" : "");
  }
}
