package grotto.filecoin;

import grotto.api.BadInputException;
import grotto.api.circuit.Circuit;
import grotto.api.family.Statement;
import grotto.api.field.Element;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.filecoin.circuit.CircuitId;
import grotto.synthesis.CompiledCircuit;
import java.lang.foreign.SegmentAllocator;
import java.util.List;

/**
 * A decoded request. Its public inputs are derived as the chain derives them, never read from the
 * request's openings. It may refer to the request's buffers, which must not change afterwards.
 */
public abstract sealed class FilecoinStatement implements Statement
    permits PorepStatement, PostStatement, SnapStatement {
  FilecoinStatement() {}

  /**
   * Decodes a request and checks its openings.
   *
   * @throws BadInputException naming the sector and challenge, if the request cannot be proved
   */
  public static FilecoinStatement of(ProofRequest request) {
    FilecoinStatement statement = decode(request);
    statement.checkOpenings();
    return statement;
  }

  /**
   * Decodes a request without checking its openings. Call {@link #checkOpenings} before proving.
   *
   * @throws BadInputException if the request is malformed
   */
  public static FilecoinStatement decode(ProofRequest request) {
    return switch (request.kind()) {
      case POREP -> new PorepStatement(request);
      case SNAP -> new SnapStatement(request);
      case WINDOW_POST, WINNING_POST -> new PostStatement(request);
    };
  }

  /** Returns the circuit that proves this statement. */
  public abstract CircuitId circuitId();

  /** Returns the chain data that the proof is verified against. */
  public abstract VerifyInfo verifyInfo();

  /** Returns the circuit with a partition's values. */
  public abstract Circuit partition(int partition);

  /**
   * Checks every opening against its commitment and its challenge.
   *
   * @throws BadSectorsException naming every invalid sector of a PoSt
   * @throws BadInputException naming the first invalid challenge of a PoRep or SnapDeals request
   */
  public abstract void checkOpenings();

  @Override
  public final String circuit() {
    return circuitId().toString();
  }

  @Override
  public final int partitions() {
    return verifyInfo().partitionCount();
  }

  @Override
  public final List<Element> publicInputs(int partition) {
    return verifyInfo().derivePublicInputs(partition);
  }

  @Override
  public final Witness witness(int partition, Shape shape, SegmentAllocator memory) {
    return new CompiledCircuit(shape).witness(partition(partition), memory);
  }
}
