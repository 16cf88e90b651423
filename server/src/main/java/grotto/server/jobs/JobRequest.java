package grotto.server.jobs;

import grotto.api.backend.Device;
import grotto.prover.aggregation.AggregateProof;
import grotto.prover.engine.Request;
import grotto.prover.engine.Result;
import grotto.server.errors.ServiceException;
import java.util.Optional;
import java.util.function.Function;

/** The part of a job that depends on its kind. */
interface JobRequest {
  JobKind kind();

  /** Parses and validates the request, which can take seconds. */
  Request decode();

  /** Returns the task that aggregates the proofs of {@code result}, if the job needs one. */
  default Optional<Function<Device, AggregateProof>> getAggregationTask(Result result) {
    return Optional.empty();
  }

  /** Classifies the job's failure. */
  default ServiceException classifyFailure(Throwable failure) {
    return ServiceException.from(failure);
  }

  /** Called once, before any caller sees {@code outcome}. */
  default void recordOutcome(JobOutcome outcome) {}
}
