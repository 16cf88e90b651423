package grotto.server.jobs;

import java.time.Duration;

/**
 * Counts finished jobs.
 *
 * @param provingTime the time from request to proof, summed over the completed jobs
 */
public record JobCounters(long completed, long failed, long cancelled, Duration provingTime) {
  static final JobCounters ZERO = new JobCounters(0, 0, 0, Duration.ZERO);

  static JobCounters of(JobOutcome outcome) {
    if (outcome.failure() == null) {
      return new JobCounters(1, 0, 0, outcome.times().total());
    }
    return outcome.isCancelled()
        ? new JobCounters(0, 0, 1, Duration.ZERO)
        : new JobCounters(0, 1, 0, Duration.ZERO);
  }

  JobCounters plus(JobCounters other) {
    return new JobCounters(
        completed + other.completed,
        failed + other.failed,
        cancelled + other.cancelled,
        provingTime.plus(other.provingTime));
  }
}
