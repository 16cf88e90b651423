package grotto.app.filecoin;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.Progress;
import grotto.filecoin.SealBatch;
import grotto.filecoin.VerifyInfo;
import grotto.prover.aggregation.Aggregator;
import grotto.prover.aggregation.InvalidProofsException;
import grotto.prover.aggregation.ProverSrs;
import grotto.prover.aggregation.SnarkPackVersion;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.FileKind;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "aggregate",
    description = "Aggregate the PoReps of a batch of sectors with SnarkPack.",
    customSynopsis = "grotto filecoin aggregate [OPTIONS] (REQUEST PROOF)... AGGREGATE",
    footer = {"%nExample:", "  grotto filecoin aggregate 1.json 1.proof 2.json 2.proof batch.bin"})
final class AggregateCommand implements Callable<Integer> {
  @Mixin private final BatchOptions batchOptions = new BatchOptions();
  @Mixin private final KeyOptions keys = new KeyOptions();
  @Mixin private final BackendOptions options = new BackendOptions();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "For each sector its request or chain data and its partitions' proofs; then the file to"
              + " write.")
  private List<Path> files = List.of();

  private final List<Path> requests = new ArrayList<>();
  private final List<Path> proofs = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Backends backends = options.backends().build();
    SnarkPackVersion version = batchOptions.getVersion();
    if (files.size() % 2 == 0 || files.size() == 1) {
      throw new BadInputException(
          "expected pairs of REQUEST and PROOF and then AGGREGATE, but found %d files"
              .formatted(files.size()));
    }
    for (int i = 0; i + 1 < files.size(); i += 2) {
      requests.add(files.get(i));
      proofs.add(files.get(i + 1));
    }
    Path output = files.getLast();
    Outputs.require(
        output, FileKind.AGGREGATE, files.subList(0, files.size() - 1).toArray(Path[]::new));
    try (Progress progress = new Progress("Aggregating")) {
      progress.setStep("reading the sectors");
      List<VerifyInfo> sectors = batchOptions.readSectors(requests);
      SealBatch batch = SealBatch.of(sectors);
      List<ProvedStatement> statements = new ArrayList<>();
      for (int i = 0; i < sectors.size(); i++) {
        statements.addAll(PartitionProofs.read(proofs.get(i), sectors.get(i)));
      }
      VerifyingKey key = keys.loadVerifier(batch.circuitId()).key();
      ProverSrs srs = ProverSrs.read(keys.findSrs(), statements.size());
      progress.setStep(statements.size() + " proofs");
      try (OpenDevice device = backends.open(statements.size())) {
        Aggregator aggregator = new Aggregator(srs, key, device.device());
        AtomicFile.write(
            output, aggregator.aggregate(statements, batch.computeBinding(), version).toBytes());
      } catch (InvalidProofsException e) {
        throw new FalseStatementException(
            "Invalid proof: " + describeInvalid(e.indices(), sectors));
      }
    }
    keys.warnOfTestParameters();
    if (!Outputs.isStream(output)) {
      System.out.println("Aggregated and verified " + requests.size() + " sectors");
    }
    return ExitCodes.DONE;
  }

  private String describeInvalid(List<Integer> indices, List<VerifyInfo> sectors) {
    int count = sectors.getFirst().partitionCount();
    Map<Integer, List<Integer>> partitionsBySector =
        indices.stream()
            .collect(groupingBy(i -> i / count, TreeMap::new, mapping(i -> i % count, toList())));
    return partitionsBySector.entrySet().stream()
        .map(
            entry -> {
              int i = entry.getKey();
              return PartitionProofs.describeInvalid(
                  proofs.get(i), requests.get(i), sectors.get(i), entry.getValue());
            })
        .collect(joining("; "));
  }
}
