package grotto.app.ceremony;

import grotto.app.common.ExitCodes;
import grotto.app.common.TestParametersOption;
import grotto.circom.ceremony.Ceremony;
import grotto.circom.ceremony.Transcript;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that verifies a key against the file that its subclass takes as first argument. */
abstract class KeyVerification implements Callable<Integer> {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FINAL.ptau",
      defaultValue = "powersoftau.ptau",
      description = "The powers of tau (default: ${DEFAULT-VALUE}).")
  Path ptau;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "KEY.zkey",
      defaultValue = "circuit_final.zkey",
      description = "The key to verify (default: ${DEFAULT-VALUE}).")
  Path key;

  @Mixin CeremonyOptions options;
  @Mixin TestParametersOption testParameters;

  abstract Transcript verifyKey(Ceremony ceremony);

  @Override
  public final Integer call() {
    Transcript transcript =
        options.runStep(
            "Verifying",
            key,
            ceremony -> verifyKey(ceremony.withTestParameters(testParameters.policy())));
    TranscriptReport.printVerifiedKey(transcript);
    return ExitCodes.DONE;
  }
}
