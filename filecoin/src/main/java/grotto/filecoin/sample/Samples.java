package grotto.filecoin.sample;

import grotto.api.BadInputException;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.circuit.SectorSize;
import java.util.SplittableRandom;

/**
 * Makes requests that satisfy the real circuits and pass Filecoin's verifiers. They prove no
 * storage: the commitments are built around challenges that the chain would derive only afterwards.
 */
public final class Samples {
  static final long MINER = 1000;
  static final long SECTOR = 1;

  private Samples() {}

  /**
   * Returns a non-interactive PoRep. Its challenges depend on comm_r, so the whole sector is sealed
   * in memory.
   *
   * @throws BadInputException unless {@code circuit} is porep-2k or porep-8m
   */
  public static ProofRequest nonInteractiveRequest(CircuitId circuit, long seed) {
    if (circuit.kind() != ProofKind.POREP || circuit.size().bytes() > SectorSize.MIB_8.bytes()) {
      throw new BadInputException(
          "a non-interactive sample needs a fully sealed sector, so it exists only for porep-2k and porep-8m, not "
              + circuit);
    }
    return new PorepSample(
            RegisteredProof.nonInteractive(circuit.size()), new SplittableRandom(seed))
        .request();
  }

  /** Returns a request, for WindowPoSt a full partition. The same seed gives the same request. */
  public static ProofRequest request(CircuitId circuit, long seed) {
    RegisteredProof proof = RegisteredProof.current(circuit);
    SplittableRandom random = new SplittableRandom(seed);
    return switch (circuit.kind()) {
      case POREP -> new PorepSample(proof, random).request();
      case SNAP -> SnapSample.request(proof, random);
      case WINDOW_POST, WINNING_POST -> PostSample.request(proof, 0, Integer.MAX_VALUE, random);
    };
  }
}
