package grotto.prover.engine;

import grotto.api.r1cs.Witness;
import grotto.prover.groth16.ProvingKey;
import java.lang.foreign.SegmentAllocator;

/** Computes or reads one partition's witness, once the engine has memory for it. */
@FunctionalInterface
public interface WitnessSource {
  /**
   * Returns the witness. The engine reads it only until the job is done.
   *
   * @param memory pooled memory, not zeroed, that the engine reclaims after the proof
   */
  Witness get(ProvingKey key, SegmentAllocator memory);
}
