package grotto.app.daemon.client;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import grotto.api.BadInputException;
import grotto.api.GrottoException;
import grotto.app.common.ExitCodes;
import grotto.app.common.Reports;
import grotto.app.daemon.client.JobOptions.JobSender;
import grotto.server.client.GrpcClient;
import grotto.server.client.HttpProvingClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto bench daemon}. */
@Command(
    name = "daemon",
    description = "Send a stream of jobs to a running daemon, and time them.",
    footer = {
      "%nExample:",
      "  grotto bench daemon sector-*.json -j 3",
      "  grotto bench daemon --http -a 127.0.0.1:9822 --key NAME input.json -n 500 -j 16"
    })
public final class BenchDaemonCommand implements Callable<Integer> {
  @Mixin private final ClientOptions client = new ClientOptions();
  @Mixin private final JobOptions job = new JobOptions();

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "Requests, inputs or witnesses, used round-robin.")
  private List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Jobs in all (default: one for each input).")
  private @Nullable Integer count;

  @Option(
      names = {"-j", "--concurrency"},
      paramLabel = "N",
      description = "Jobs in flight (default: 1).")
  private int concurrency = 1;

  @Option(
      names = "--warmup",
      paramLabel = "N",
      description = "Jobs to run first, outside the summary (default: 0).")
  private int warmupCount;

  @Option(names = "--http", description = "Use the HTTP service at --addr, and not gRPC.")
  private boolean useHttp;

  @Option(names = "--json", description = "Print the summary alone, as JSON.")
  private boolean json;

  private final Stopwatch stopwatch = Stopwatch.createUnstarted();
  private final List<Double> endTimes = new ArrayList<>();
  private final List<Double> latencies = new ArrayList<>();
  private final List<GrottoException> failures = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    int jobCount = count == null ? inputs.size() : count;
    if (jobCount < 1 || concurrency < 1) {
      throw new BadInputException(
          "--count (%d) and --concurrency (%d) must be positive".formatted(jobCount, concurrency));
    }
    if (warmupCount < 0) {
      throw new BadInputException("--warmup (" + warmupCount + ") must not be negative");
    }
    List<JobSender> senders = new ArrayList<>();
    if (useHttp) {
      try (HttpProvingClient daemon = client.connectHttp()) {
        for (Path input : inputs) {
          senders.add(job.createSender(daemon, input));
        }
        measure(senders, jobCount, () -> Double.NaN);
      }
    } else {
      try (GrpcClient daemon = client.connect()) {
        for (Path input : inputs) {
          senders.add(job.createSender(daemon, input));
        }
        measure(senders, jobCount, () -> fetchBusySeconds(daemon));
      }
    }
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
    return ExitCodes.DONE;
  }

  /** {@code busySeconds} gives NaN if the daemon's metrics are not available. */
  private void measure(List<JobSender> senders, int jobCount, DoubleSupplier busySeconds)
      throws InterruptedException, ExecutionException {
    runJobs(senders, warmupCount);
    endTimes.clear();
    latencies.clear();
    double busyBefore = busySeconds.getAsDouble();
    runJobs(senders, jobCount);
    double seconds = Reports.toSeconds(stopwatch.elapsed());
    if (!endTimes.isEmpty()) {
      printSummary(seconds, busySeconds.getAsDouble() - busyBefore);
    }
  }

  private void runJobs(List<JobSender> senders, int jobCount)
      throws InterruptedException, ExecutionException {
    String runId = UUID.randomUUID().toString();
    List<Callable<Integer>> tasks =
        IntStream.range(0, jobCount)
            .<Callable<Integer>>mapToObj(
                i -> () -> runJob(senders.get(i % senders.size()), runId, i))
            .toList();
    try (ExecutorService executor = Executors.newFixedThreadPool(concurrency)) {
      stopwatch.reset().start();
      for (Future<Integer> sent : executor.invokeAll(tasks)) {
        sent.get();
      }
    }
  }

  private int runJob(JobSender sender, String runId, int index)
      throws IOException, InterruptedException {
    double start = Reports.toSeconds(stopwatch.elapsed());
    String summary;
    try {
      summary = sender.sendJob("bench-" + index + "-" + runId).summary();
      synchronized (this) {
        endTimes.add(Reports.toSeconds(stopwatch.elapsed()));
        latencies.add(endTimes.getLast() - start);
      }
    } catch (GrottoException e) {
      summary = "failed: " + e.getMessage();
      synchronized (this) {
        failures.add(e);
      }
    }
    if (!json) {
      double end = Reports.toSeconds(stopwatch.elapsed());
      System.out.printf(
          Locale.ROOT,
          "job %d: %.3f s to %.3f s, %s%n",
          index,
          start,
          end,
          Reports.toSingleLine(summary));
    }
    return index;
  }

  private void printSummary(double seconds, double busySeconds) {
    Map<String, Number> summary = new LinkedHashMap<>();
    summary.put("proved", endTimes.size());
    summary.put("failed", failures.size());
    summary.put("seconds", roundFigure(seconds));
    summary.put("seconds per proof", roundFigure(seconds / endTimes.size()));
    summary.put("proofs per second", roundFigure(endTimes.size() / seconds));
    // Jobs that all start together show no steady-state throughput.
    if (endTimes.size() > concurrency) {
      summary.put(
          "seconds per proof after the first",
          roundFigure((endTimes.getLast() - endTimes.getFirst()) / (endTimes.size() - 1)));
    }
    summary.put("median latency", roundFigure(Quantiles.median().compute(latencies)));
    summary.put("longest latency", roundFigure(Stats.of(latencies).max()));
    if (!Double.isNaN(busySeconds)) {
      summary.put("devices' busy share", roundFigure(busySeconds / seconds));
    }
    if (json) {
      Reports.printJson(summary);
    } else {
      System.out.println(Reports.formatTable(summary));
    }
  }

  private static Number roundFigure(double value) {
    return new BigDecimal(value, new MathContext(4));
  }

  /** Returns the mean over the daemon's devices. */
  private static double fetchBusySeconds(GrpcClient daemon) {
    return daemon
        .getMetrics()
        .lines()
        .filter(line -> line.startsWith("grotto_device_busy_seconds_total"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .average()
        .orElse(0);
  }
}
