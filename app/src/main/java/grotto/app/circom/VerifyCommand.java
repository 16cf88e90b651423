package grotto.app.circom;

import grotto.api.FalseStatementException;
import grotto.app.common.CommonOptions;
import grotto.app.common.TestParametersOption;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto verify}. Its arguments, and their defaults, are those of snarkjs. */
@Command(
    name = "verify",
    description = "Verify a proof.",
    footer = {"%nExample:", "  grotto verify verification_key.json public.json proof.json"})
public final class VerifyCommand implements Runnable {
  @Parameters(
      index = "0",
      paramLabel = "VK.json",
      defaultValue = "verification_key.json",
      description = "The verifying key (${DEFAULT-VALUE}).")
  Path keyFile;

  @Parameters(
      index = "1",
      paramLabel = "PUBLIC.json",
      defaultValue = "public.json",
      description = "The public inputs (${DEFAULT-VALUE}).")
  Path publicFile;

  @Parameters(
      index = "2",
      paramLabel = "PROOF.json",
      defaultValue = "proof.json",
      description = "The proof (${DEFAULT-VALUE}).")
  Path proofFile;

  @Mixin TestParametersOption testParameters;
  @Mixin CommonOptions options;

  @Override
  public void run() {
    options.configuration();
    VerifyingKey key = SnarkjsJson.readVerifyingKey(keyFile);
    Verifier verifier = testParameters.createVerifier(key, keyFile);
    var publicInputs = SnarkjsJson.readPublicInputs(publicFile, key);
    var proof = SnarkjsJson.readProof(proofFile, key.curve());
    // Scripts search for "OK!" or "Valid proof", and for "Invalid proof".
    if (!verifier.verify(proof, publicInputs)) {
      throw new FalseStatementException(
          "Invalid proof: " + proofFile + " does not prove " + publicFile + " under " + keyFile);
    }
    System.out.println("OK! Valid proof");
  }
}
