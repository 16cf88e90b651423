package grotto.server.jobs;

import grotto.filecoin.circuit.CircuitId;
import grotto.prover.engine.EngineStatus;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import grotto.prover.engine.Partition;
import grotto.prover.engine.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The service's state, from which the status reply, JSON, page and metrics are rendered.
 *
 * @param jobs the unfinished jobs, oldest first
 * @param missingCircuits the expected Filecoin circuits that have no parameter file
 */
public record Snapshot(
    Duration uptime,
    EngineStatus engine,
    List<JobHandle> jobs,
    Map<JobKind, JobCounters> countersByKind,
    List<CircuitId> missingCircuits) {
  public static String formatName(DeviceStatus device) {
    return device.backend() + " (" + device.info().name() + ")";
  }

  public JobCounters getCounters(JobKind kind) {
    return countersByKind.getOrDefault(kind, JobCounters.ZERO);
  }

  public JobCounters sumCounters() {
    return countersByKind.values().stream().reduce(JobCounters.ZERO, JobCounters::plus);
  }

  public int countJobs(Predicate<JobHandle> filter) {
    return (int) jobs.stream().filter(filter).count();
  }

  public int countWaitingJobs() {
    return countJobs(job -> !job.hasStarted());
  }

  public Optional<JobHandle> findJob(String id) {
    return jobs.stream().filter(job -> job.id().equals(id)).findAny();
  }

  public Stream<Partition> streamPartitions() {
    return jobs.stream().flatMap(job -> job.partitions().stream());
  }

  public long countPartitions(Stage stage) {
    return streamPartitions().filter(partition -> partition.stage() == stage).count();
  }
}
