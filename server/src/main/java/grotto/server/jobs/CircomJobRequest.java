package grotto.server.jobs;

import grotto.api.internal.Futures;
import grotto.api.r1cs.Witness;
import grotto.circom.witness.WitnessTimeoutException;
import grotto.prover.engine.Request;
import grotto.prover.engine.WitnessSource;
import grotto.prover.groth16.ProvingKey;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import grotto.server.keys.CircomKey;
import java.lang.foreign.SegmentAllocator;
import java.util.function.Consumer;

/** A circom job. It distinguishes a client's invalid input from a fault of the server's files. */
final class CircomJobRequest implements JobRequest {
  private final CircomKey key;
  private final KeyMetrics metrics;
  private final Consumer<ProvingKey> keyCheck;
  private final WitnessSource witnessSource;
  private volatile boolean hasWitnessFailed;

  /** A failure of {@code keyCheck} is the server's; one of {@code witnessSource}, the client's. */
  CircomJobRequest(
      CircomKey key,
      KeyMetrics metrics,
      Consumer<ProvingKey> keyCheck,
      WitnessSource witnessSource) {
    this.key = key;
    this.metrics = metrics;
    this.keyCheck = keyCheck;
    this.witnessSource = witnessSource;
  }

  @Override
  public JobKind kind() {
    return JobKind.CIRCOM;
  }

  @Override
  public Request decode() {
    return Request.of(key.source(), this::getWitness);
  }

  private Witness getWitness(ProvingKey provingKey, SegmentAllocator memory) {
    keyCheck.accept(provingKey);
    try {
      return witnessSource.get(provingKey, memory);
    } catch (RuntimeException e) {
      hasWitnessFailed = true;
      throw e;
    }
  }

  @Override
  public ServiceException classifyFailure(Throwable thrown) {
    ServiceException failure = ServiceException.from(thrown);
    ErrorCode code = failure.code();
    if (Futures.unwrap(thrown) instanceof WitnessTimeoutException) {
      code = ErrorCode.WITNESS_TIMEOUT;
    } else if (code == ErrorCode.INVALID_INPUT && !hasWitnessFailed) {
      code = ErrorCode.INTERNAL;
    }
    return new ServiceException(code, key.replacePaths(failure.getMessage()));
  }

  @Override
  public void recordOutcome(JobOutcome outcome) {
    metrics.recordOutcome(outcome);
  }
}
