package grotto.app.filecoin;

import grotto.api.FalseStatementException;
import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.filecoin.SealBatch;
import grotto.prover.aggregation.AggregateProof;
import grotto.prover.aggregation.SnarkPackVersion;
import grotto.prover.format.InputSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify-aggregate",
    description = "Verify a SnarkPack aggregate of a batch of sectors, as the chain does.",
    customSynopsis = "grotto filecoin verify-aggregate [OPTIONS] REQUEST... AGGREGATE",
    footer = {"%nExample:", "  grotto filecoin verify-aggregate 1.json 2.json batch.bin"})
final class VerifyAggregateCommand implements Callable<Integer> {
  @Mixin private final BatchOptions batchOptions = new BatchOptions();
  @Mixin private final KeyOptions keys = new KeyOptions();
  @Mixin private final CommonOptions options = new CommonOptions();

  @Parameters(
      paramLabel = "FILE",
      arity = "2..*",
      description =
          "Each sector's request or chain data, in the aggregate's order; then the aggregate.")
  private List<Path> files = List.of();

  @Override
  public Integer call() throws IOException {
    options.configuration();
    SnarkPackVersion version = batchOptions.getVersion();
    SealBatch batch = SealBatch.of(batchOptions.readSectors(files.subList(0, files.size() - 1)));
    verifyAggregate(files.getLast(), batch, version, keys);
    keys.warnOfTestParameters();
    System.out.println("OK! Valid aggregate");
    return ExitCodes.DONE;
  }

  /** Throws {@link FalseStatementException} unless {@code file} proves {@code batch}. */
  static void verifyAggregate(Path file, SealBatch batch, SnarkPackVersion version, KeyOptions keys)
      throws IOException {
    AggregateProof aggregate = AggregateProof.read(InputSource.ofFile(file));
    if (!keys.loadAggregateVerifier(batch.circuitId())
        .verify(aggregate, batch.derivePublicInputs(), batch.computeBinding(), version)) {
      throw new FalseStatementException(
          "Invalid proof: " + file + " is not an aggregate of valid proofs of these sectors");
    }
  }
}
