package grotto.app.circom;

import grotto.app.common.Reports;
import grotto.circom.witness.WitnessCalculator;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;

/** Configures a witness calculator for a command. */
final class WitnessCalculation {
  private WitnessCalculation() {}

  /** Loads a calculator that logs to standard error. It has no timeout: Ctrl-C stops a command. */
  static WitnessCalculator loadCalculator(Path wasm, SymbolsOption symbols) {
    WitnessCalculator calculator =
        WitnessCalculator.load(wasm)
            .withTimeout(ChronoUnit.FOREVER.getDuration())
            .withLog(line -> System.err.println(Reports.toSingleLine(line)));
    return symbols.findFile(wasm).map(calculator::withSymbols).orElse(calculator);
  }
}
