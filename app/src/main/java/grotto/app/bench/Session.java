package grotto.app.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import grotto.api.BadInputException;
import grotto.prover.format.internal.AtomicFile;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

/** How long rows are timed and where they go, as a picocli mixin. */
public final class Session {
  private static final int MAX_RUNS = 1000;

  /** A first run this long counts as warm-up, since a second would add as much again. */
  private static final int LONG_RUN_MILLIS = 5000;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Minimum timed runs per row (default: 5).")
  private int runs = 5;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "Warm a row up this long, then time it this long (default: 0.3).")
  private double seconds = 0.3;

  @Option(names = "--json", paramLabel = "FILE", description = "Also write the rows, one a line.")
  private @Nullable Path json;

  @Option(names = "--svg", paramLabel = "FILE", description = "Also plot the rows.")
  private @Nullable Path svg;

  private final List<Row> rows = new ArrayList<>();

  /** The runs of one row, and their mean CPU time and heap allocation. */
  record Runs<T>(
      double firstMillis,
      List<Double> millis,
      List<T> results,
      double processorMillis,
      double heapBytes) {
    Row toRow(String work, long size, String by, Map<String, Double> details) {
      Map<String, Double> all = new LinkedHashMap<>(details);
      all.put("first run ms", firstMillis);
      all.put(Row.PROCESSOR, processorMillis);
      all.put("heap bytes", heapBytes);
      return new Row(work, size, by, millis, all);
    }
  }

  /** Rejects invalid options before the first run. */
  public void start() {
    if (runs < 1 || !(seconds >= 0)) {
      throw new BadInputException(
          "--runs must be at least 1 and --seconds at least 0: runs="
              + runs
              + ", seconds="
              + seconds);
    }
    for (Path file : new Path[] {json, svg}) {
      if (file != null) {
        AtomicFile.create(file).close();
      }
    }
  }

  /**
   * Runs work once, which may build tables, then warms it up, then times it. Every result is
   * checked outside the timed interval.
   */
  <T> Runs<T> time(Supplier<T> work, Consumer<T> check) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long start = System.nanoTime();
    T first = work.get();
    double firstMillis = millisSince(start);
    check.accept(first);
    start = firstMillis < LONG_RUN_MILLIS ? System.nanoTime() : start;
    while (millisSince(start) < 1000 * seconds) {
      check.accept(work.get());
    }
    List<Double> millis = new ArrayList<>();
    List<T> results = new ArrayList<>();
    long heap = 0;
    long processor = 0;
    start = System.nanoTime();
    while (millis.size() < runs
        || (millis.size() < MAX_RUNS && millisSince(start) < 1000 * seconds)) {
      processor -= system.getProcessCpuTime();
      heap -= threads.getTotalThreadAllocatedBytes();
      long before = System.nanoTime();
      results.add(work.get());
      millis.add(millisSince(before));
      heap += threads.getTotalThreadAllocatedBytes();
      processor += system.getProcessCpuTime();
      check.accept(results.getLast());
    }
    return new Runs<>(
        firstMillis,
        millis,
        results,
        processor / 1e6 / millis.size(),
        (double) heap / millis.size());
  }

  /** Prints a row and rewrites the files, so that an interrupted run keeps its rows. */
  public void report(Row row) {
    System.out.println(row.toText());
    rows.add(row);
    if (json != null) {
      String lines =
          rows.stream()
              .map(each -> JsonMapper.shared().writeValueAsString(each) + "\n")
              .collect(Collectors.joining());
      AtomicFile.write(json, lines.getBytes(StandardCharsets.UTF_8));
    }
    if (svg != null) {
      Plot.write(rows, svg);
    }
  }

  static double millisSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e6;
  }
}
