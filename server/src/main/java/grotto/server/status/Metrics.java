package grotto.server.status;

import grotto.filecoin.circuit.CircuitId;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import grotto.server.jobs.CircomService;
import grotto.server.jobs.JobHandle;
import grotto.server.jobs.JobKind;
import grotto.server.jobs.JobService;
import grotto.server.jobs.RequestBudget;
import grotto.server.jobs.Snapshot;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** cuzk's metrics and Grotto's own. No label holds a client's text. */
public final class Metrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  /** cuzk has the counters {@code x_total} and {@code x}, which one registry would merge. */
  private final PrometheusMeterRegistry kindRegistry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private final MultiGauge missingFiles =
      MultiGauge.builder("grotto.parameter.file.missing")
          .description("1 for each expected circuit without a readable parameter file")
          .register(registry);
  private final JobService jobs;
  private final CircomService circom;
  private Snapshot snapshot;

  public Metrics(JobService jobs, CircomService circom, RequestBudget budget) {
    this.jobs = jobs;
    this.circom = circom;
    this.snapshot = jobs.takeSnapshot();
    addCounter("cuzk.proofs.completed", "Jobs proved", s -> s.sumCounters().completed());
    addCounter("cuzk.proofs.failed", "Jobs failed", s -> s.sumCounters().failed());
    addGauge("cuzk.uptime.seconds", "Time since the start", s -> s.uptime().toSeconds());
    addGauge("cuzk.queue.depth", "Jobs not yet started", Snapshot::countWaitingJobs);
    addGauge("cuzk.running.jobs", "Jobs started", s -> s.countJobs(JobHandle::hasStarted));
    addGauge("cuzk.gpu.workers", "Workers on devices that are not retired", Metrics::countWorkers);
    addCounter("grotto.proofs.cancelled", "Jobs cancelled", s -> s.sumCounters().cancelled());
    addGauge("grotto.request.bytes", "Requests held", _ -> budget.usedBytes());
    addGauge("grotto.keys.resident", "Keys resident or loading", s -> s.engine().keys().size());
    addGauge("grotto.host.budget.bytes", "The host budget", s -> s.engine().memory().budget());
    addGauge("grotto.host.used.bytes", "Host memory in use", s -> s.engine().memory().used());
    addGauge(
        "grotto.host.reserved.bytes",
        "Host memory of partitions in flight",
        s -> s.engine().memory().reserved());
    for (JobKind kind : JobKind.values()) {
      addKindMetrics(kind);
    }
    for (int index = 0; index < snapshot.engine().devices().size(); index++) {
      addDeviceMetrics(index);
    }
  }

  private static long countWorkers(Snapshot snapshot) {
    return snapshot.engine().workersPerDevice()
        * snapshot.engine().devices().stream().filter(d -> d.disabledReason() == null).count();
  }

  private void addKindMetrics(JobKind kind) {
    Tags tags = Tags.of("proof_kind", kind.metricLabel());
    addCounter(
        kindRegistry,
        "cuzk.proofs.completed",
        "Jobs proved, by kind",
        tags,
        s -> s.getCounters(kind).completed());
    addCounter(
        kindRegistry,
        "cuzk.proofs.failed",
        "Jobs failed, by kind",
        tags,
        s -> s.getCounters(kind).failed());
    FunctionTimer.builder(
            "cuzk.proof.duration",
            this,
            metrics -> metrics.snapshot.getCounters(kind).completed(),
            metrics -> metrics.snapshot.getCounters(kind).provingTime().toNanos(),
            TimeUnit.NANOSECONDS)
        .description("Time from request to proof")
        .tags(tags)
        .register(kindRegistry);
  }

  private void addDeviceMetrics(int index) {
    Function<Snapshot, DeviceStatus> device = s -> s.engine().devices().get(index);
    DeviceStatus initial = device.apply(snapshot);
    Tags tags =
        Tags.of("device", "" + initial.info().index(), "name", Snapshot.formatName(initial));
    addCounter(
        registry,
        "grotto.device.busy.seconds",
        "Time with work on the device",
        tags,
        s -> device.apply(s).busy().toNanos() / 1e9);
    addCounter(registry, "grotto.device.faults", "Faults", tags, s -> device.apply(s).faults());
    addGauge(
        "grotto.device.retired",
        "1 if retired",
        tags,
        s -> device.apply(s).disabledReason() == null ? 0 : 1);
    addGauge("grotto.device.used.bytes", "Memory in use", tags, s -> device.apply(s).usedBytes());
    addGauge(
        "grotto.device.budget.bytes", "Memory allowed", tags, s -> device.apply(s).budgetBytes());
  }

  private void addCounter(String name, String help, ToDoubleFunction<Snapshot> value) {
    addCounter(registry, name, help, Tags.empty(), value);
  }

  private void addCounter(
      MeterRegistry target, String name, String help, Tags tags, ToDoubleFunction<Snapshot> value) {
    FunctionCounter.builder(name, this, metrics -> value.applyAsDouble(metrics.snapshot))
        .description(help)
        .tags(tags)
        .register(target);
  }

  private void addGauge(String name, String help, ToDoubleFunction<Snapshot> value) {
    addGauge(name, help, Tags.empty(), value);
  }

  private void addGauge(String name, String help, Tags tags, ToDoubleFunction<Snapshot> value) {
    Gauge.builder(name, () -> value.applyAsDouble(snapshot))
        .description(help)
        .tags(tags)
        .register(registry);
  }

  /** Returns every metric in Prometheus's text format. */
  public synchronized String scrape() {
    snapshot = jobs.takeSnapshot();
    missingFiles.register(
        snapshot.missingCircuits().stream()
            .map(CircuitId::toString)
            .map(circuit -> MultiGauge.Row.of(Tags.of("circuit", circuit), 1))
            .toList());
    // Micrometer appends _total to every counter; cuzk's counters by kind have no suffix.
    return registry.scrape() + kindRegistry.scrape().replace("_total", "") + circom.scrapeMetrics();
  }
}
