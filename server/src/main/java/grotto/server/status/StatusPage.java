package grotto.server.status;

import static grotto.api.internal.ByteSizes.formatBytes;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import com.google.common.html.HtmlEscapers;
import grotto.filecoin.ParameterFiles;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import grotto.prover.engine.EngineStatus.HostMemory;
import grotto.prover.engine.EngineStatus.KeyStatus;
import grotto.prover.engine.Partition;
import grotto.prover.engine.Span;
import grotto.prover.engine.Stage;
import grotto.server.errors.SafeText;
import grotto.server.jobs.JobHandle;
import grotto.server.jobs.KeyMetrics;
import grotto.server.jobs.Snapshot;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The status page. It has no script: the browser fetches it again every two seconds. */
final class StatusPage {
  private static final int MAX_JOBS_SHOWN = 50;
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en"><meta charset="utf-8"><meta http-equiv="refresh" content="2">
      <meta name="viewport" content="width=device-width"><title>Grotto</title>
      <style>
      :root { color-scheme: light dark; }
      body { font: 14px/1.4 system-ui, sans-serif; max-width: 72em; margin: 1.5em auto; padding: 0 1em; }
      h2 { font-size: 1.15em; margin: 1.4em 0 .4em; }
      h3 { font-size: 1em; font-weight: normal; margin: .6em 0 .2em; }
      table { border-collapse: collapse; width: 100%; }
      th, td { text-align: left; padding: .25em 1em .25em 0; border-bottom: 1px solid #8884; }
      td { overflow-wrap: anywhere; }
      body > svg { background: #8881; }
      rect { stroke: Canvas; stroke-width: .5; }
      text { font-size: 11px; fill: #fff; }
      span { padding: 0 .5em; color: #fff; }
      .key { fill: #6b6b6b; background: #6b6b6b; }
      .witness { fill: #a85d00; background: #a85d00; }
      .device { fill: #1565c0; background: #1565c0; }
      .verify { fill: #2e7d32; background: #2e7d32; }
      </style>
      <h1>Grotto</h1>
      """;

  private StatusPage() {}

  static String render(Snapshot snapshot, List<KeyMetrics> keyMetrics, Timeline timeline) {
    StringBuilder page = new StringBuilder(HEAD);
    page.append(
        "<p>Up for %s s. Proved %s, failed %s, cancelled %s; %s running, %s waiting. "
            .formatted(
                snapshot.uptime().toSeconds(),
                snapshot.sumCounters().completed(),
                snapshot.sumCounters().failed(),
                snapshot.sumCounters().cancelled(),
                snapshot.countJobs(JobHandle::hasStarted),
                snapshot.countWaitingJobs()));
    page.append("<a href=\"status\">JSON</a>, <a href=\"metrics\">metrics</a>.</p>\n");
    if (!snapshot.missingCircuits().isEmpty()) {
      page.append(
          renderTable(
              "Missing parameter files",
              List.of("Circuit", "File"),
              snapshot.missingCircuits().stream()
                  .map(id -> List.of(id.toString(), ParameterFiles.name(id) + ".params"))));
    }
    if (!keyMetrics.isEmpty()) {
      page.append(
          renderTable(
              "Circom keys (times are the mean, and a bound on 95% of the proofs)",
              List.of(
                  "Key",
                  "Proved",
                  "Invalid",
                  "Failed",
                  "Cancelled",
                  "Rejected",
                  "Verified",
                  "Witness",
                  "Queue",
                  "Proof"),
              keyMetrics.stream().map(StatusPage::toCells)));
    }
    appendTimeline(page, snapshot, new TimelineChart(snapshot, timeline));
    page.append(
        renderTable(
            "Devices",
            List.of("Device", "State", "Memory", "Busy", "Faults"),
            snapshot.engine().devices().stream().map(StatusPage::toCells)));
    HostMemory memory = snapshot.engine().memory();
    page.append(
        renderTable(
            "Host memory",
            List.of("Budget", "Partitions in flight", "Keys", "Pooled buffers"),
            Stream.of(
                Stream.of(memory.budget(), memory.reserved(), memory.resident(), memory.pooled())
                    .map(bytes -> formatBytes(bytes))
                    .toList())));
    page.append(
        renderTable(
            "Resident keys",
            List.of("Key", "Size", "On devices", "Jobs", "Idle"),
            snapshot.engine().keys().stream().map(StatusPage::toCells)));
    boolean isTruncated = snapshot.jobs().size() > MAX_JOBS_SHOWN;
    page.append(
        renderTable(
            isTruncated ? "Queue (the oldest " + MAX_JOBS_SHOWN + ")" : "Queue",
            List.of("Job", "Kind", "Priority", "Age", "Progress"),
            snapshot.jobs().stream().limit(MAX_JOBS_SHOWN).map(StatusPage::toCells)));
    return page.toString();
  }

  private static void appendTimeline(StringBuilder page, Snapshot snapshot, TimelineChart chart) {
    page.append("<h2>Timeline, last " + chart.windowSeconds() + " s</h2>")
        .append("<p><span class=key>key load</span> <span class=witness>witness</span> ")
        .append("<span class=device>device</span> <span class=verify>verification</span></p>\n");
    List<DeviceStatus> devices = snapshot.engine().devices();
    for (int i = 0; i < devices.size(); i++) {
      page.append(
          "<h3>" + escapeHtml(formatLabel(devices.get(i))) + "</h3>" + chart.renderSvg(i) + "\n");
    }
    page.append("<h3>Host</h3>" + chart.renderSvg(Span.HOST) + "\n");
  }

  private static String formatLabel(DeviceStatus device) {
    return device.info().index() + ": " + Snapshot.formatName(device);
  }

  private static List<String> toCells(DeviceStatus device) {
    String activity = device.running().isEmpty() ? "idle" : "proving";
    return List.of(
        formatLabel(device),
        device.disabledReason() == null ? activity : "retired: " + device.disabledReason(),
        formatBytes(device.usedBytes()) + " of " + formatBytes(device.budgetBytes()),
        device.busy().toSeconds() + " s",
        "" + device.faults());
  }

  private static List<String> toCells(KeyMetrics key) {
    List<String> cells = new ArrayList<>(List.of(key.keyName()));
    for (KeyMetrics.Outcome outcome : KeyMetrics.Outcome.values()) {
      cells.add("" + key.getCount(outcome));
    }
    cells.add("" + key.getVerificationCount());
    key.timers().forEach(timer -> cells.add(formatLatency(timer.takeSnapshot())));
    return cells;
  }

  private static String formatLatency(HistogramSnapshot histogram) {
    if (histogram.count() == 0) {
      return "";
    }
    return String.format(Locale.ROOT, "%.1f ms", histogram.mean(MILLISECONDS))
        + Stream.of(histogram.histogramCounts())
            .filter(bucket -> bucket.count() >= 0.95 * histogram.count())
            .findFirst()
            .map(bucket -> " (≤ " + Math.round(bucket.bucket(MILLISECONDS)) + ")")
            .orElse("");
  }

  private static List<String> toCells(KeyStatus key) {
    return List.of(
        key.name(),
        formatBytes(key.pointBytes()),
        key.devices() == 0 ? "none yet" : "" + key.devices(),
        "" + key.users(),
        key.idle().toSeconds() + " s");
  }

  private static List<String> toCells(JobHandle job) {
    List<Stage> stages = job.partitions().stream().map(Partition::stage).toList();
    String progress;
    if (job.hasStarted()) {
      progress =
          stages.stream().filter(Stage.DONE::equals).count() + " of " + stages.size() + " proved";
    } else if (stages.isEmpty()) {
      progress = "decoding";
    } else {
      progress = stages.contains(Stage.KEY) ? "waiting for its key" : "waiting";
    }
    return List.of(
        job.id(),
        job.kind().toString(),
        job.priority().name().toLowerCase(Locale.ROOT),
        job.getAge().toSeconds() + " s",
        progress);
  }

  private static String renderTable(
      String title, List<String> headings, Stream<List<String>> rows) {
    String body = rows.map(row -> renderRow("td", row)).collect(joining());
    return "<h2>"
        + title
        + "</h2>"
        + (body.isEmpty()
            ? "<p>None.</p>\n"
            : "<table>" + renderRow("th", headings) + body + "</table>\n");
  }

  private static String renderRow(String tag, List<String> texts) {
    return texts.stream()
        .map(text -> "<" + tag + ">" + escapeHtml(text) + "</" + tag + ">")
        .collect(joining("", "<tr>", "</tr>\n"));
  }

  static String escapeHtml(String text) {
    return HtmlEscapers.htmlEscaper().escape(SafeText.toOneLine(text));
  }
}
