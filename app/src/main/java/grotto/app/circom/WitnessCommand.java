package grotto.app.circom;

import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.Progress;
import grotto.circom.witness.CircuitInputs;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.format.Wtns;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto witness}. Its arguments, and their defaults, are those of snarkjs. */
@Command(
    name = "witness",
    description = "Compute the witness for an input, and save it.",
    footer = {"%nExample:", "  grotto witness c_js/c.wasm input.json witness.wtns"})
public final class WitnessCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "CIRCUIT.wasm",
      defaultValue = "circuit.wasm",
      description = "circom's witness generator (${DEFAULT-VALUE}).")
  Path wasm;

  @Parameters(
      index = "1",
      paramLabel = "INPUT.json",
      defaultValue = "input.json",
      description = "The input signals (${DEFAULT-VALUE}).")
  Path input;

  @Parameters(
      index = "2",
      paramLabel = "WITNESS.wtns",
      defaultValue = "witness.wtns",
      description = "The output file (${DEFAULT-VALUE}).")
  Path witness;

  @Mixin SymbolsOption symbols;
  @Mixin CommonOptions options;

  @Override
  public Integer call() throws IOException {
    options.configuration();
    Outputs.require(witness, FileKind.WTNS, wasm, input);
    try (Progress progress = new Progress("Witness");
        Arena arena = Arena.ofShared()) {
      progress.setStep("loading");
      WitnessCalculator calculator = WitnessCalculation.loadCalculator(wasm, symbols);
      progress.setStep("running");
      progress.setFraction(0.5);
      Wtns.write(witness, calculator.calculate(CircuitInputs.read(input), arena));
    }
    return ExitCodes.DONE;
  }
}
