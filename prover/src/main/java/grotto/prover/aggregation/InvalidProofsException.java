package grotto.prover.aggregation;

import grotto.api.FalseStatementException;
import java.util.List;

/** Some of the proofs to aggregate are invalid. */
public final class InvalidProofsException extends FalseStatementException {
  private static final int MAX_LISTED = 10;

  private final transient List<Integer> indices;

  InvalidProofsException(List<Integer> indices) {
    super(
        "%s of the proofs to aggregate are invalid, starting with the indices %s"
            .formatted(indices.size(), indices.stream().limit(MAX_LISTED).toList()));
    this.indices = List.copyOf(indices);
  }

  /** Returns the indices of all the invalid proofs, in ascending order. */
  public List<Integer> indices() {
    return indices;
  }
}
