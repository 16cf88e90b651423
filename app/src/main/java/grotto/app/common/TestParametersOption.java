package grotto.app.common;

import grotto.prover.format.internal.InputFiles;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** {@code --allow-test-params} for commands that verify or export, as a picocli mixin. */
public final class TestParametersOption {
  @Option(
      names = "--allow-test-params",
      description = "Accept a key that is unsafe to deploy, such as one with no contribution.")
  boolean allow;

  /** Returns the policy that the flag selects. */
  public TestParameters policy() {
    return TestParameters.allowIf(allow);
  }

  /** Returns a verifier, or throws an error that names {@code keyFile}. */
  public Verifier createVerifier(VerifyingKey key, Path keyFile) {
    return InputFiles.withErrorContext(keyFile, () -> new Verifier(key, policy()));
  }
}
