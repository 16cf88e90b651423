package grotto.app.ceremony;

import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto ceremony prepare-ptau}. */
@Command(
    name = "prepare-ptau",
    description = {
      "Add to a .ptau the Lagrange bases that a setup needs.",
      "snarkjs's names: powersoftau prepare phase2, pt2."
    },
    footer = {"%nExample:", "  grotto powersoftau prepare phase2 phase1.ptau final.ptau"})
final class PreparePtauCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "OLD.ptau", description = "The result of phase 1.")
  Path ptau;

  @Parameters(index = "1", paramLabel = "NEW.ptau", description = "The output file.")
  Path output;

  @Mixin CeremonyOptions options;

  @Override
  public Integer call() throws IOException {
    Outputs.require(output, FileKind.PTAU, ptau);
    return options.runStep(
        "Preparing",
        ptau,
        ceremony -> {
          ceremony.preparePtau(ptau, output);
          return ExitCodes.DONE;
        });
  }
}
