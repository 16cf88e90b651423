package grotto.prover.engine;

import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Timings;
import java.util.List;

/**
 * A job's verified proofs.
 *
 * @param partitions the proofs and their public inputs, in the request's order
 * @param devices the names of the devices that made them
 * @param timings each phase's time, summed over partitions that may have overlapped
 */
public record Result(List<ProvedStatement> partitions, List<String> devices, Timings timings) {
  /** Returns the proofs alone. */
  public List<Proof> proofs() {
    return partitions.stream().map(ProvedStatement::proof).toList();
  }
}
