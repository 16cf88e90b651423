package grotto.server.jobs;

import grotto.server.errors.ServiceException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A Filecoin job's outcome without its public inputs, which take megabytes for a WindowPoSt.
 *
 * @param proofs the partitions' compressed proofs; empty if the job failed
 */
public record EncodedOutcome(
    ByteBuffer proofs, @Nullable ServiceException failure, JobTimes times) {
  /** Returns a view with a position of its own. */
  @Override
  public ByteBuffer proofs() {
    return proofs.duplicate();
  }
}
