package grotto.server.status;

import grotto.prover.engine.EngineStatus;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import grotto.prover.engine.EngineStatus.KeyStatus;
import grotto.prover.engine.Partition;
import grotto.prover.engine.Span;
import grotto.prover.engine.Stage;
import grotto.server.jobs.JobHandle;
import grotto.server.jobs.Snapshot;
import java.time.Duration;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A snapshot as cuzk's {@code GET /status}, with additions. Its PCE is our shape. */
final class StatusJson {
  private StatusJson() {}

  static String render(Snapshot snapshot) {
    EngineStatus engine = snapshot.engine();
    ObjectNode root =
        JsonNodeFactory.instance.objectNode().put("uptime_secs", toSeconds(snapshot.uptime()));
    root.putObject("memory")
        .put("total_bytes", engine.memory().budget())
        .put("used_bytes", engine.memory().used())
        .put("available_bytes", Math.max(0, engine.memory().budget() - engine.memory().used()));
    root.putObject("synthesis")
        .put("max_concurrent", engine.maxConcurrentWitnesses())
        .put("active", snapshot.countPartitions(Stage.WITNESS));
    ArrayNode pipelines = root.putArray("pipelines");
    snapshot.jobs().forEach(job -> addPipeline(pipelines, job));
    ArrayNode workers = root.putArray("gpu_workers");
    ArrayNode devices = root.putArray("devices");
    for (DeviceStatus device : engine.devices()) {
      addWorkers(workers, device, engine.workersPerDevice());
      devices
          .addObject()
          .put("ordinal", device.info().index())
          .put("name", Snapshot.formatName(device))
          .put("budget_bytes", device.budgetBytes())
          .put("used_bytes", device.usedBytes())
          .put("busy_secs", toSeconds(device.busy()))
          .put("faults", device.faults())
          .put("retired", device.disabledReason());
    }
    ArrayNode missing = root.putArray("missing_circuits");
    snapshot.missingCircuits().forEach(circuit -> missing.add(circuit.toString()));
    ObjectNode allocations = root.putObject("allocations");
    addKeys(allocations.putArray("srs"), engine, KeyStatus::pointBytes);
    addKeys(allocations.putArray("pce"), engine, KeyStatus::shapeBytes);
    addCounters(root.putObject("counters"), snapshot);
    root.putObject("buffers")
        .put("synth_in_flight", snapshot.countPartitions(Stage.WITNESS))
        .put("provers_in_flight", snapshot.countPartitions(Stage.READY))
        .put(
            "aux_in_flight",
            snapshot.countPartitions(Stage.READY) + snapshot.countPartitions(Stage.DEVICE))
        .put("shells_in_flight", snapshot.countPartitions(Stage.DEVICE))
        .put("pending_handles", snapshot.countPartitions(Stage.VERIFY));
    return root.toString();
  }

  private static void addPipeline(ArrayNode pipelines, JobHandle job) {
    ArrayNode partitions =
        pipelines
            .addObject()
            .put("job_id", job.id())
            .put("proof_kind", job.kind().toString())
            .put("started_secs_ago", toSeconds(job.getAge()))
            .put("total_partitions", job.partitions().size())
            .put(
                "partitions_done",
                job.partitions().stream().filter(p -> p.stage() == Stage.DONE).count())
            .putArray("partitions");
    for (Partition partition : job.partitions()) {
      partitions
          .addObject()
          .put("index", partition.index())
          .put("state", toStateName(partition.stage()))
          .put("synth_ms", toMillisOrNull(partition.getTimeIn(Stage.WITNESS)))
          .put("gpu_ms", toMillisOrNull(partition.getTimeIn(Stage.DEVICE)));
    }
  }

  private static String toStateName(Stage stage) {
    return switch (stage) {
      case KEY, QUEUED -> "pending";
      case WITNESS -> "synthesizing";
      case READY -> "synth_done";
      case DEVICE, VERIFY -> "gpu";
      case DONE -> "done";
      case FAILED -> "failed";
    };
  }

  private static void addWorkers(ArrayNode workers, DeviceStatus device, int perDevice) {
    for (int slot = 0; slot < Math.max(perDevice, device.running().size()); slot++) {
      Span span =
          slot < device.running().size() ? device.running().get(slot).getCurrentSpan() : null;
      int id = workers.size();
      workers
          .addObject()
          .put("worker_id", id)
          .put("gpu_ordinal", device.info().index())
          .put("state", span == null ? "idle" : "proving")
          .put("current_job", span == null ? null : span.label())
          .put("current_partition", span == null ? null : Integer.valueOf(span.partition()))
          .put(
              "busy_secs", span == null ? null : Double.valueOf((span.end() - span.start()) / 1e9));
    }
  }

  private static void addKeys(
      ArrayNode keys, EngineStatus engine, ToLongFunction<KeyStatus> bytes) {
    for (KeyStatus key : engine.keys()) {
      keys.addObject()
          .put("circuit_id", key.name())
          .put("bytes", bytes.applyAsLong(key))
          .put("last_used_secs_ago", toSeconds(key.idle()))
          .put("evictable", key.users() == 0);
    }
  }

  private static void addCounters(ObjectNode counters, Snapshot snapshot) {
    counters
        .put("total_completed", snapshot.sumCounters().completed())
        .put("total_failed", snapshot.sumCounters().failed())
        .put("queue_depth", snapshot.countWaitingJobs());
    ObjectNode completed = counters.putObject("completed_by_kind");
    ObjectNode failed = counters.putObject("failed_by_kind");
    snapshot
        .countersByKind()
        .forEach(
            (kind, counts) -> {
              completed.put(kind.toString(), counts.completed());
              failed.put(kind.toString(), counts.failed());
            });
  }

  private static @Nullable Long toMillisOrNull(Duration time) {
    return time.isZero() ? null : time.toMillis();
  }

  private static double toSeconds(Duration time) {
    return time.toMillis() / 1000.0;
  }
}
