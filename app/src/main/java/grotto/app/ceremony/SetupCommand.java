package grotto.app.ceremony;

import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.TestParametersOption;
import grotto.circom.ceremony.Transcript;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto ceremony setup}. */
@Command(
    name = "setup",
    description = {
      "Make a circuit's initial key from a prepared .ptau.",
      "snarkjs's names: groth16 setup, zkey new, g16s, zkn."
    },
    footer = {"%nExample:", "  grotto groth16 setup c.r1cs final.ptau c_0000.zkey"})
final class SetupCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "CIRCUIT.r1cs",
      defaultValue = "circuit.r1cs",
      description = "The constraints (default: ${DEFAULT-VALUE}).")
  Path circuit;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FINAL.ptau",
      defaultValue = "powersoftau.ptau",
      description = "The prepared powers of tau (default: ${DEFAULT-VALUE}).")
  Path ptau;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "INITIAL.zkey",
      defaultValue = "circuit_0000.zkey",
      description = "The output file (default: ${DEFAULT-VALUE}).")
  Path output;

  @Mixin CeremonyOptions options;
  @Mixin TestParametersOption testParameters;

  @Override
  public Integer call() throws IOException {
    Outputs.require(output, FileKind.ZKEY, circuit, ptau);
    Outputs.requireNoContributions(output);
    Transcript transcript =
        options.runStep(
            "Setup",
            circuit,
            ceremony ->
                ceremony.withTestParameters(testParameters.policy()).setup(circuit, ptau, output));
    TranscriptReport.printNewKey(transcript, output);
    return ExitCodes.DONE;
  }
}
