package grotto.app.filecoin;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.circuit.CircuitId;
import grotto.prover.aggregation.ProverSrs;
import grotto.prover.backends.Backends;
import grotto.prover.engine.Result;
import grotto.prover.format.CompressedProofs;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prove",
    description = "Prove a request. The proof is verified before it is written.",
    footer = {"%nExample:", "  grotto filecoin prove c1.json proof.bin --miner f01000"})
final class ProveCommand implements Callable<Integer> {
  @Mixin private final RequestArguments request = new RequestArguments();
  @Mixin private final KeyOptions keys = new KeyOptions();
  @Mixin private final BackendOptions options = new BackendOptions();

  @Parameters(index = "1", paramLabel = "PROOF", description = "The file to write.")
  private Path proof = Path.of("");

  @Option(names = "--json", description = "Print the devices and each phase's time as JSON.")
  private boolean json;

  @Option(
      names = "--raw",
      description =
          "For a non-interactive PoRep, write the partitions' proofs, which 'aggregate' takes.")
  private boolean raw;

  @Override
  public Integer call() throws IOException {
    Stopwatch stopwatch = Stopwatch.createStarted();
    Backends backends = options.backends().build();
    Outputs.require(proof, FileKind.COMPRESSED_PROOFS, request.file());
    FilecoinStatement statement;
    Result result;
    boolean prepared;
    try (Progress progress = new Progress("Proving");
        ProvingSession session = new ProvingSession(keys.files(), backends, progress)) {
      ProofRequest.detectCircuit(request.file()).ifPresent(session::preload);
      progress.setStep("checking the request");
      statement = request.readStatement();
      keys.requireProvingKey(statement.circuitId());
      // Reading the SRS first reports a missing one before any time is spent on proofs.
      ProverSrs srs =
          statement.verifyInfo().requiresAggregation() && !raw
              ? ProverSrs.read(keys.findSrs(), statement.partitions())
              : null;
      result = session.prove(statement);
      prepared = session.isPrepared();
      AtomicFile.write(
          proof,
          srs == null
              ? CompressedProofs.encode(result.proofs())
              : session.aggregate(statement, result, srs));
    }
    keys.warnOfTestParameters();
    if (!Outputs.isStream(proof)) {
      report(statement.circuitId(), prepared, result, stopwatch.elapsed());
    }
    return ExitCodes.DONE;
  }

  private void report(CircuitId circuit, boolean prepared, Result result, Duration elapsed) {
    if (json) {
      Reports.printJson(
          ImmutableMap.of(
              "circuit",
              circuit.toString(),
              "partitions",
              result.partitions().size(),
              "production",
              keys.isProduction(),
              "prepared",
              prepared,
              "devices",
              result.devices(),
              "seconds",
              Reports.toSeconds(elapsed),
              "phases",
              Reports.toPhaseSeconds(result.timings())));
      return;
    }
    System.out.printf(
        "Proved and verified %s on %s in %s%n",
        circuit, String.join(", ", result.devices()), Reports.formatDuration(elapsed));
    LoggerFactory.getLogger(ProveCommand.class)
        .atInfo()
        .log(() -> "Phases:\n" + Reports.formatPhaseTable(result.timings()));
  }
}
