package grotto.app.filecoin;

import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.Progress;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.sample.Samples;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sample",
    description = "Make a valid request for tests and benchmarks, without sealing a sector.",
    footer = {"%nExample:", "  grotto filecoin sample porep-32g request.json --seed 7"})
final class SampleCommand implements Callable<Integer> {
  @Mixin private final CircuitArgument circuit = new CircuitArgument();
  @Mixin private final CommonOptions options = new CommonOptions();

  @Parameters(index = "1", paramLabel = "REQUEST", description = "The JSON file to write.")
  private Path request = Path.of("");

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The same seed gives the same request (default: 1).")
  private long seed = 1;

  @Option(
      names = "--non-interactive",
      description = "Make a non-interactive PoRep, for porep-2k or porep-8m.")
  private boolean nonInteractive;

  @Override
  public Integer call() throws IOException {
    options.configuration();
    CircuitId id = circuit.id();
    Outputs.require(request, FileKind.JSON);
    try (Progress _ = new Progress("Sampling " + id)) {
      ProofRequest sample =
          nonInteractive ? Samples.nonInteractiveRequest(id, seed) : Samples.request(id, seed);
      AtomicFile.write(request, sample.toJson());
    }
    return ExitCodes.DONE;
  }
}
