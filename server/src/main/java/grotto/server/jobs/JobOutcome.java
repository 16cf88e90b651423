package grotto.server.jobs;

import static java.util.Objects.requireNonNull;

import grotto.prover.aggregation.AggregateProof;
import grotto.prover.engine.Result;
import grotto.prover.format.CompressedProofs;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended. Exactly one of {@code result} and {@code failure} is null.
 *
 * @param aggregate the aggregate of the result's proofs, for a non-interactive PoRep
 */
public record JobOutcome(
    @Nullable Result result,
    @Nullable AggregateProof aggregate,
    @Nullable ServiceException failure,
    JobTimes times) {
  public boolean isCancelled() {
    return failure != null && failure.code() == ErrorCode.CANCELLED;
  }

  /** Returns the result, or throws the failure. */
  public Result requireResult() {
    if (result == null) {
      throw requireNonNull(failure);
    }
    return result;
  }

  /** Encodes a Filecoin job's proofs as the chain takes them. */
  public EncodedOutcome encode() {
    byte[] proofs =
        aggregate != null
            ? aggregate.toBytes()
            : result == null ? new byte[0] : CompressedProofs.encode(result.proofs());
    return new EncodedOutcome(ByteBuffer.wrap(proofs).asReadOnlyBuffer(), failure, times);
  }
}
