package grotto.server.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** One circom key's counters and latency histograms. The latencies are of completed jobs. */
public final class KeyMetrics {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 30_000, 120_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** How a proving request ended. */
  public enum Outcome {
    COMPLETED,
    /** The client's inputs or witness were at fault. */
    INVALID,
    /** The server was at fault. */
    FAILED,
    CANCELLED,
    /** The queue was full, or the daemon was stopping. */
    REJECTED
  }

  private final String keyName;
  private final Map<Outcome, Counter> outcomes;
  private final Counter validCounter;
  private final Counter invalidCounter;
  private final Counter batchCounter;
  private final Timer witnessTimer;
  private final Timer queueTimer;
  private final Timer proofTimer;

  KeyMetrics(String keyName, MeterRegistry registry) {
    this.keyName = keyName;
    outcomes =
        Maps.toMap(
            List.of(Outcome.values()),
            outcome ->
                newCounter("proofs", "Proving requests, by outcome")
                    .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                    .register(registry));
    String help = "Proofs verified for clients, by result";
    validCounter = newCounter("verifications", help).tag("result", "valid").register(registry);
    invalidCounter = newCounter("verifications", help).tag("result", "invalid").register(registry);
    batchCounter = newCounter("verification.batches", "Batches verified").register(registry);
    witnessTimer = newTimer("witness", "Time to compute or read a witness").register(registry);
    queueTimer =
        newTimer("queue", "Time waiting for the key, a thread or a device").register(registry);
    proofTimer = newTimer("proof", "Time to prove and verify").register(registry);
  }

  private Counter.Builder newCounter(String name, String help) {
    return Counter.builder("grotto.key." + name).description(help).tag("key", keyName);
  }

  private Timer.Builder newTimer(String name, String help) {
    return Timer.builder("grotto.key." + name)
        .description(help)
        .tag("key", keyName)
        .serviceLevelObjectives(BUCKETS);
  }

  void recordOutcome(JobOutcome outcome) {
    ServiceException failure = outcome.failure();
    if (failure != null) {
      recordFailure(failure.code());
      return;
    }
    getCounter(Outcome.COMPLETED).increment();
    JobTimes times = outcome.times();
    witnessTimer.record(times.witness());
    queueTimer.record(times.queue().plus(times.keyLoad()));
    proofTimer.record(times.device().plus(times.verification()));
  }

  void recordFailure(ErrorCode code) {
    Outcome outcome =
        switch (code) {
          case INTERNAL, INSUFFICIENT_MEMORY -> Outcome.FAILED;
          case OVERLOADED, STOPPING -> Outcome.REJECTED;
          case CANCELLED -> Outcome.CANCELLED;
          default -> Outcome.INVALID;
        };
    getCounter(outcome).increment();
  }

  void recordBatch(int validCount, int invalidCount) {
    batchCounter.increment();
    validCounter.increment(validCount);
    invalidCounter.increment(invalidCount);
  }

  private Counter getCounter(Outcome outcome) {
    return requireNonNull(outcomes.get(outcome));
  }

  public String keyName() {
    return keyName;
  }

  public long getCount(Outcome outcome) {
    return (long) getCounter(outcome).count();
  }

  public long getVerificationCount() {
    return (long) (validCounter.count() + invalidCounter.count());
  }

  /** Returns the histograms for the witness, the queue and the proof, in that order. */
  public List<Timer> timers() {
    return List.of(witnessTimer, queueTimer, proofTimer);
  }
}
