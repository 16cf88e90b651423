package grotto.app.circom;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.TestParametersOption;
import grotto.circom.solidity.SolidityVerifier;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto export solidity}, which is snarkjs's {@code zkey export solidityverifier}. */
@Command(
    name = "solidity",
    description = "Save a Solidity contract that verifies a key's proofs.",
    footer = {"%nExample:", "  grotto export solidity circuit.zkey verifier.sol"})
final class ExportSolidityCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "KEY.zkey",
      defaultValue = "circuit_final.zkey",
      description = "The proving key (${DEFAULT-VALUE}).")
  Path keyFile;

  @Parameters(
      index = "1",
      paramLabel = "VERIFIER.sol",
      defaultValue = "verifier.sol",
      description = "The output file (${DEFAULT-VALUE}).")
  Path output;

  @Mixin TestParametersOption testParameters;
  @Mixin CommonOptions options;

  @Override
  public Integer call() throws IOException {
    options.configuration();
    Outputs.require(output, FileKind.UNKNOWN, keyFile);
    String source = SolidityVerifier.generate(keyFile, testParameters.policy());
    AtomicFile.write(output, source.getBytes(UTF_8));
    return ExitCodes.DONE;
  }
}
