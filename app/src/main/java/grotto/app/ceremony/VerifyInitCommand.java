package grotto.app.ceremony;

import grotto.circom.ceremony.Ceremony;
import grotto.circom.ceremony.Transcript;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code grotto ceremony verify-init}. */
@Command(
    name = "verify-init",
    description = {
      "Verify a key against a trusted initial key, which is faster.",
      "snarkjs's names: zkey verify init, zkvi."
    },
    footer = {"%nExample:", "  grotto zkey verify init c_0000.zkey final.ptau c_final.zkey"})
final class VerifyInitCommand extends KeyVerification {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "INITIAL.zkey",
      defaultValue = "circuit_0000.zkey",
      description = "The output of setup (default: ${DEFAULT-VALUE}).")
  Path initialKey;

  @Override
  Transcript verifyKey(Ceremony ceremony) {
    return ceremony.verifyFromInitialKey(initialKey, ptau, key);
  }
}
