package grotto.server.jobs;

import grotto.api.backend.Device;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.SealBatch;
import grotto.prover.aggregation.AggregateProof;
import grotto.prover.aggregation.Aggregator;
import grotto.prover.aggregation.ProverSrs;
import grotto.prover.aggregation.SnarkPackVersion;
import grotto.prover.engine.Request;
import grotto.prover.engine.Result;
import grotto.prover.groth16.VerifyingKey;
import grotto.server.keys.FilecoinKeys;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A Filecoin job. That of a non-interactive PoRep ends by aggregating its partitions' proofs. */
final class FilecoinJobRequest implements JobRequest {
  private record Aggregation(ProverSrs srs, VerifyingKey key, SealBatch batch) {}

  private final ProofRequest request;
  private final FilecoinKeys keys;
  private volatile @Nullable Aggregation aggregation;

  FilecoinJobRequest(ProofRequest request, FilecoinKeys keys) {
    this.request = request;
    this.keys = keys;
  }

  @Override
  public JobKind kind() {
    return JobKind.of(request.kind());
  }

  @Override
  public Request decode() {
    FilecoinStatement statement = FilecoinStatement.of(request);
    if (statement.verifyInfo().requiresAggregation()) {
      aggregation =
          new Aggregation(
              keys.readSrs(statement.partitions()),
              keys.readVerifyingKey(statement.circuitId()),
              SealBatch.of(List.of(statement.verifyInfo())));
    }
    return Request.of(keys.getSource(statement.circuitId()), statement);
  }

  @Override
  public Optional<Function<Device, AggregateProof>> getAggregationTask(Result result) {
    return Optional.ofNullable(aggregation)
        .map(
            inputs ->
                device ->
                    new Aggregator(inputs.srs, inputs.key, device)
                        .aggregate(
                            result.partitions(),
                            inputs.batch.computeBinding(),
                            SnarkPackVersion.V2));
  }
}
