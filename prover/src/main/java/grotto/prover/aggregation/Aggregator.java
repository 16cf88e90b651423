package grotto.prover.aggregation;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Device;
import grotto.api.field.Element;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates Groth16 proofs under one key. Scalar multiplications run on the device, and pairings
 * on the threads of the caller's {@code ForkJoinPool} or the common pool. Thread-safe.
 */
public final class Aggregator {
  private final ProverSrs srs;
  private final Device device;
  private final Verifier proofVerifier;
  private final AggregateVerifier aggregateVerifier;

  /**
   * Prepares a key.
   *
   * @throws BadInputException if it is not on BLS12-381
   */
  public Aggregator(ProverSrs srs, VerifyingKey key, Device device) {
    this.srs = srs;
    this.device = device;
    aggregateVerifier = new AggregateVerifier(srs.verifierSrs(), key, TestParameters.ALLOW);
    proofVerifier = new Verifier(key, TestParameters.ALLOW);
  }

  /**
   * Verifies the proofs, aggregates them with version 2 bound to their public inputs, and verifies
   * the result. The last proof is repeated until the count is a power of two, and at least 2.
   *
   * @throws InvalidProofsException with the indices of the invalid proofs
   * @throws BadInputException if there are too many for the SRS, or it is corrupt
   */
  public AggregateProof aggregate(List<ProvedStatement> statements) {
    return aggregate(
        statements, Batch.hashPublicInputs(getPublicInputs(statements)), SnarkPackVersion.V2);
  }

  /**
   * Like {@link #aggregate(List)}, for a protocol that defines its own binding, as Filecoin does.
   *
   * @param binding a hash that determines every public input; SnarkPack does not hash them itself
   */
  public AggregateProof aggregate(
      List<ProvedStatement> statements, byte[] binding, SnarkPackVersion version) {
    statements.forEach(this::requireCompatible);
    List<Proof> proofs = Batch.pad(statements).stream().map(ProvedStatement::proof).toList();
    if (proofs.size() > srs.maxProofCount()) {
      throw new BadInputException(
          "%s was read for %s proofs, but there are %s"
              .formatted(srs.name, srs.maxProofCount(), statements.size()));
    }
    AggregateProof unchecked =
        InnerProductProver.prove(
            srs,
            device,
            proofs,
            binding,
            version,
            (claims, r) -> requireValidProofs(statements, claims, r));
    // Decoding subjects the device's points to the subgroup checks that any verifier applies.
    AggregateProof aggregate;
    try {
      aggregate = AggregateProof.decode(unchecked.toBytes());
    } catch (BadInputException e) {
      throw newDeviceFault(e);
    }
    if (aggregateVerifier.verify(aggregate, getPublicInputs(statements), binding, version)) {
      return aggregate;
    }
    throw srs.isConsistent()
        ? newDeviceFault(null)
        : new BadInputException(srs.name + ": is corrupt: its points are not successive powers");
  }

  private void requireCompatible(ProvedStatement statement) {
    Batch.requireCurve("a proof", statement.proof().curve());
    proofVerifier.key().requirePublicInputs(statement.publicInputs());
  }

  /** The claims are a random combination of the proofs, so one equation batch-verifies them all. */
  private void requireValidProofs(List<ProvedStatement> statements, Claims claims, Element r) {
    PairingEquations equations = new PairingEquations();
    aggregateVerifier.addGroth16Equation(
        equations, claims, Batch.pad(getPublicInputs(statements)), r);
    if (!equations.allHold()) {
      List<Integer> invalid = proofVerifier.findInvalid(statements);
      throw invalid.isEmpty() ? newDeviceFault(null) : new InvalidProofsException(invalid);
    }
  }

  private BackendException newDeviceFault(@Nullable Throwable cause) {
    return new BackendException(device.info().name() + " computed an invalid aggregate", cause);
  }

  private static List<List<Element>> getPublicInputs(List<ProvedStatement> statements) {
    return statements.stream().map(ProvedStatement::publicInputs).toList();
  }
}
