package grotto.app.ceremony;

import grotto.circom.ceremony.Ceremony;
import grotto.circom.ceremony.Transcript;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code grotto ceremony verify}. */
@Command(
    name = "verify",
    description = {
      "Verify a key against its circuit, and list its contributions.",
      "snarkjs's names: zkey verify, zkey verify r1cs, zkv, zkvr."
    },
    footer = {"%nExample:", "  grotto zkey verify c.r1cs final.ptau c_final.zkey"})
final class VerifyCommand extends KeyVerification {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "CIRCUIT.r1cs",
      defaultValue = "circuit.r1cs",
      description = "The constraints (default: ${DEFAULT-VALUE}).")
  Path circuit;

  @Override
  Transcript verifyKey(Ceremony ceremony) {
    return ceremony.verify(circuit, ptau, key);
  }
}
