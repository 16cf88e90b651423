package grotto.app.filecoin;

import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.circuit.CircuitId;
import picocli.CommandLine.Parameters;

/** A command's first argument, the name of a circuit, as a picocli mixin. */
final class CircuitArgument {
  @Parameters(
      index = "0",
      paramLabel = "CIRCUIT",
      description = "porep, snap, wpost or winning, a dash, and 2k, 8m, 512m, 32g or 64g.")
  private String name = "";

  String name() {
    return name;
  }

  CircuitId id() {
    return FilecoinFamily.parseCircuitId(name);
  }
}
