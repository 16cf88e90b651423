package grotto.prover.groth16;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.GrottoException;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.r1cs.Witness;
import grotto.prover.retry.Attempts;
import grotto.prover.retry.Attempts.Attempt;
import grotto.prover.retry.Failures;
import grotto.synthesis.Checker;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a proof until it verifies, and attributes each failure to the witness, the key or a
 * device. {@link Prover#prove} and the engine differ only in where they run the attempts.
 *
 * <p>A device is blamed only when the proof later succeeds, or when the attempts are used up and
 * neither input was found invalid. The inputs are blamed only when a constraint or a point is shown
 * to be invalid, or when two computations agree and the device passes a known-answer test.
 */
final class RetryPolicy {
  private static final int MAX_ATTEMPTS = 3;

  private record Failure(Attempt<UnblindedProof> attempt, BackendException fault) {}

  private final ProvingKey key;
  private final Witness witness;
  private final Attempts<UnblindedProof> attempts;
  private final boolean wasPrepared;
  private final List<Failure> unattributedFailures = new ArrayList<>();
  private @Nullable UnblindedProof lastInvalidProof;
  private boolean isKeyValidated;
  private boolean areInputsValid;

  private RetryPolicy(ProvingKey key, Witness witness, Attempts<UnblindedProof> attempts) {
    this.key = key;
    this.witness = witness;
    this.attempts = attempts;
    wasPrepared = key.isPrepared();
  }

  /**
   * Returns a verified proof.
   *
   * @throws FalseStatementException if the witness does not satisfy the circuit
   * @throws BadInputException naming the key, if it is truncated, corrupt or for another circuit
   * @throws BackendException if the devices fail every attempt
   */
  static ProvedStatement prove(
      ProvingKey key, Witness witness, Attempts<UnblindedProof> attempts, Timings timings) {
    boolean wasPrepared = key.isPrepared();
    try {
      return runPolicy(key, witness, attempts, timings);
    } catch (BadInputException keyFault) {
      if (!wasPrepared) {
        throw keyFault;
      }
      key.requireCompatible(witness);
      key.rejectPreparedFile();
      return runPolicy(key, witness, attempts, timings);
    } catch (FalseStatementException unsatisfied) {
      if (!wasPrepared || key.shape().hasC()) {
        throw unsatisfied;
      }
      // Without C, only the plain key can tell a false witness from a wrong prepared file.
      ProvedStatement proved =
          attempts
              .computeOnDevice(
                  device -> Prover.loadAndCompute(key.createPlainView(), device, witness, timings))
              .assembleAndVerify(timings)
              .orElseThrow(() -> unsatisfied);
      key.rejectPreparedFile();
      return proved;
    }
  }

  private static ProvedStatement runPolicy(
      ProvingKey key, Witness witness, Attempts<UnblindedProof> attempts, Timings timings) {
    try {
      return new RetryPolicy(key, witness, attempts).run(timings);
    } catch (InternalError e) {
      throw Failures.translate(key.name(), e);
    }
  }

  private ProvedStatement run(Timings timings) {
    while (true) {
      Attempt<UnblindedProof> attempt = attempts.runAttempt();
      UnblindedProof proof = null;
      BackendException fault = null;
      try {
        proof = attempt.getProof();
      } catch (BackendException e) {
        fault = e;
      }
      if (proof != null) {
        Optional<ProvedStatement> proved = proof.assembleAndVerify(timings);
        if (proved.isPresent()) {
          recordDeviceFaults();
          return proved.get();
        }
        diagnoseInvalidProof(attempt, proof);
      }
      if (fault == null) {
        fault = new BackendException(attempt.deviceName() + " made an invalid proof");
      }
      unattributedFailures.add(new Failure(attempt, fault));
      if (unattributedFailures.size() == MAX_ATTEMPTS) {
        throw giveUp(attempt, fault);
      }
    }
  }

  /** Throws if the witness or the key is at fault. */
  private void diagnoseInvalidProof(Attempt<UnblindedProof> attempt, UnblindedProof proof) {
    UnblindedProof previous = lastInvalidProof;
    lastInvalidProof = proof;
    if (previous == null && key.shape().hasC()) {
      // With a valid witness a transient fault is likely, and a retry is the cheapest test.
      validateWitness();
      return;
    }
    if (areInputsValid || !passesKnownAnswerTest(attempt)) {
      return;
    }
    // Identical devices can have the same defect, so the host's result outranks a second device's.
    // For a valid witness and a prepared file, the plain key is the cheaper test.
    Optional<UnblindedProof> reference =
        wasPrepared && key.shape().hasC()
            ? Optional.empty()
            : attempts.computeOnHost(
                host -> Prover.loadAndCompute(key, host, witness, new Timings()));
    areInputsValid = reference.flatMap(host -> host.assembleAndVerify(new Timings())).isPresent();
    UnblindedProof second = reference.orElse(previous);
    if (!areInputsValid && second != null) {
      validateKey();
      if (second.totals.equals(proof.totals)) {
        throw newInvalidInputsException();
      }
    }
  }

  private void validateWitness() {
    for (Checker.Violation violation : Checker.violations(key.shape(), witness, 1)) {
      throw new FalseStatementException(
          "the witness does not satisfy constraint " + violation.row());
    }
  }

  private void validateKey() {
    if (!isKeyValidated) {
      key.sections().toList().forEach(section -> section.check(false));
      isKeyValidated = true;
    }
  }

  private boolean passesKnownAnswerTest(Attempt<UnblindedProof> attempt) {
    try {
      attempt.runOnDevice(device -> KnownAnswerTest.run(device, key.curve(), key.format()));
      return true;
    } catch (BackendException e) {
      return false;
    }
  }

  /** Without a C matrix, a false witness and a corrupt coefficient cannot be distinguished. */
  private GrottoException newInvalidInputsException() {
    return key.shape().hasC()
        ? new BadInputException(
            key.name()
                + ": the witness satisfies the circuit but its proof is invalid,"
                + " so the key is corrupt or is for another circuit")
        : new FalseStatementException(
            "the witness does not satisfy the circuit of the key "
                + key.name()
                + "; 'grotto check' names the constraints that fail; if none fails,"
                + " the key is corrupt or is for another build of the circuit");
  }

  /** Corrupt points can make a working device fail, so they are ruled out before it is blamed. */
  private BackendException giveUp(Attempt<UnblindedProof> last, BackendException fault) {
    if (fault instanceof InsufficientMemoryException) {
      return fault;
    }
    if (!areInputsValid && passesKnownAnswerTest(last)) {
      validateKey();
    }
    recordDeviceFaults();
    return new BackendException(
        MAX_ATTEMPTS + " attempts failed; the last: " + fault.getMessage(), fault);
  }

  private void recordDeviceFaults() {
    // If a concurrent proof has rejected the prepared file, that file explains the failures.
    if (wasPrepared == key.isPrepared()) {
      unattributedFailures.forEach(failure -> failure.attempt().recordFault(failure.fault()));
    }
  }
}
