package grotto.app.circom;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.app.common.Outputs;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileKind;
import grotto.prover.groth16.ProvedStatement;
import java.io.IOException;
import java.nio.file.Path;

/** The output paths of a proof and its public inputs. */
record ProofOutputFiles(Path proof, Path publicInputs) {
  /** Rejects paths that cannot, or must not, be written. */
  void require(Path... inputs) throws IOException {
    Outputs.require(proof, FileKind.JSON, inputs);
    Outputs.require(publicInputs, FileKind.JSON, inputs);
    Outputs.requireDistinct(publicInputs, proof);
  }

  /**
   * Returns whether either output is a stream, so that a report must not follow on standard output.
   */
  boolean hasStream() {
    return Outputs.isStream(proof) || Outputs.isStream(publicInputs);
  }

  /** Writes both files completely before either is committed. */
  void write(ProvedStatement statement) {
    try (AtomicFile proofFile = AtomicFile.create(proof);
        AtomicFile publicFile = AtomicFile.create(publicInputs)) {
      proofFile.write(0, SnarkjsJson.toJson(statement.proof()).getBytes(UTF_8));
      publicFile.write(0, SnarkjsJson.toJson(statement.publicInputs()).getBytes(UTF_8));
      proofFile.commit();
      publicFile.commit();
    }
  }
}
