package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.filecoin.SealBatch;
import grotto.filecoin.VerifyInfo;
import grotto.prover.aggregation.SnarkPackVersion;
import grotto.prover.format.CompressedProofs;
import grotto.prover.groth16.ProvedStatement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Verify a proof against the public inputs that the chain derives for a request.",
    footer = {"%nExample:", "  grotto filecoin verify c1.json proof.bin --miner f01000"})
final class VerifyCommand implements Callable<Integer> {
  @Mixin private final RequestArguments request = new RequestArguments();
  @Mixin private final KeyOptions keys = new KeyOptions();
  @Mixin private final CommonOptions options = new CommonOptions();

  @Parameters(
      index = "1",
      paramLabel = "PROOF",
      description = "192 bytes for each partition, or the aggregate of a non-interactive PoRep.")
  private Path proof = Path.of("");

  @Option(names = "--raw", description = "Verify the output of 'prove --raw'.")
  private boolean raw;

  @Override
  public Integer call() throws IOException {
    options.configuration();
    VerifyInfo info = request.readVerifyInfo();
    if (info.requiresAggregation() && !raw) {
      verifyAggregate(info);
    } else {
      verifyPartitions(info);
    }
    keys.warnOfTestParameters();
    System.out.println("OK! Valid proof");
    return ExitCodes.DONE;
  }

  private void verifyAggregate(VerifyInfo info) throws IOException {
    if (proof.toFile().length() == (long) info.partitionCount() * CompressedProofs.PROOF_BYTES) {
      throw new BadInputException(
          proof + ": holds raw proofs, but the chain needs an aggregate; --raw verifies them");
    }
    VerifyAggregateCommand.verifyAggregate(
        proof, SealBatch.of(List.of(info)), SnarkPackVersion.V2, keys);
  }

  private void verifyPartitions(VerifyInfo info) throws IOException {
    List<ProvedStatement> statements = PartitionProofs.read(proof, info);
    List<Integer> invalid = keys.loadVerifier(info.circuitId()).findInvalid(statements);
    if (!invalid.isEmpty()) {
      throw new FalseStatementException(
          "Invalid proof: "
              + PartitionProofs.describeInvalid(proof, request.file(), info, invalid));
    }
  }
}
