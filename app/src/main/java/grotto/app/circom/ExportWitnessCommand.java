package grotto.app.circom;

import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.circom.witness.WitnessJson;
import grotto.prover.format.Wtns;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto export witness}, which is snarkjs's {@code wtns export json}. */
@Command(
    name = "witness",
    description = "Save a witness as a JSON list.",
    footer = {"%nExample:", "  grotto export witness witness.wtns witness.json"})
final class ExportWitnessCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "WITNESS.wtns",
      defaultValue = "witness.wtns",
      description = "The witness (${DEFAULT-VALUE}).")
  Path witnessFile;

  @Parameters(
      index = "1",
      paramLabel = "WITNESS.json",
      defaultValue = "witness.json",
      description = "The output file (${DEFAULT-VALUE}).")
  Path output;

  @Mixin CommonOptions options;

  @Override
  public Integer call() throws IOException {
    options.configuration();
    Outputs.require(output, FileKind.JSON, witnessFile);
    try (Arena arena = Arena.ofShared()) {
      WitnessJson.write(output, Wtns.read(witnessFile, arena));
    }
    return ExitCodes.DONE;
  }
}
