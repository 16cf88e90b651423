package grotto.server.grpc;

import com.google.protobuf.ByteString;
import grotto.api.BadInputException;
import grotto.prover.engine.Result;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.ProvedStatement;
import grotto.server.jobs.CircomService;
import grotto.server.jobs.JobHandle;
import grotto.server.jobs.JobOutcome;
import grotto.server.jobs.JobService;
import grotto.server.jobs.Submission;
import grotto.server.keys.CircomKey;
import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Circom.ListKeysRequest;
import grotto.server.proto.Circom.ListKeysResponse;
import grotto.server.proto.Circom.ProveInputsRequest;
import grotto.server.proto.Circom.VerifyRequest;
import grotto.server.proto.Circom.VerifyResponse;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.Circom.WitnessPart;
import grotto.server.proto.CircomProverGrpc;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** {@code grotto.v1.CircomProver}. */
final class CircomAdapter extends CircomProverGrpc.CircomProverImplBase {
  private final CircomService circom;
  private final Replies replies;

  CircomAdapter(JobService jobs, CircomService circom) {
    this.circom = circom;
    this.replies = new Replies(jobs);
  }

  @Override
  public void listKeys(ListKeysRequest request, StreamObserver<ListKeysResponse> caller) {
    replies.respond(
        caller,
        () ->
            ListKeysResponse.newBuilder()
                .addAllKeys(circom.listKeys().stream().map(CircomKey::name).toList())
                .build());
  }

  @Override
  public void verify(VerifyRequest request, StreamObserver<VerifyResponse> caller) {
    replies.respondAsync(
        caller,
        () ->
            circom
                .verifyStatement(
                    circom.getKey(request.getKey()),
                    request.getProofJsonBytes().toByteArray(),
                    request.getPublicJsonBytes().toByteArray())
                .thenApply(isValid -> VerifyResponse.newBuilder().setValid(isValid).build()));
  }

  @Override
  public void proveInputs(ProveInputsRequest request, StreamObserver<CircomProof> caller) {
    WitnessHeader header = request.getHeader();
    ByteString json = request.getInputJson();
    replies.respondAsync(
        caller,
        () ->
            awaitProof(
                circom.submitInputs(
                    toSubmission(header, json),
                    circom.getKey(header.getKey()),
                    json::toByteArray)));
  }

  @Override
  public StreamObserver<WitnessPart> prove(StreamObserver<CircomProof> caller) {
    WitnessCollector collector = new WitnessCollector();
    replies.respondAsync(
        caller,
        () -> collector.witness.thenCompose(bytes -> proveWitness(collector.getHeader(), bytes)));
    return collector;
  }

  private CompletionStage<CircomProof> proveWitness(WitnessHeader header, ByteString witness) {
    return awaitProof(
        circom.submitWitness(
            toSubmission(header, witness), circom.getKey(header.getKey()), witness::toByteArray));
  }

  private static Submission toSubmission(WitnessHeader header, ByteString payload) {
    return Messages.toSubmission(
        header.getRequestId(),
        header.getPriority(),
        () -> Messages.computeDigest(header.toBuilder().clearPriority().build(), payload));
  }

  private CompletionStage<CircomProof> awaitProof(JobHandle job) {
    return replies.awaitWhileConnected(job).thenApply(outcome -> toReply(job.id(), outcome));
  }

  private static CircomProof toReply(String jobId, JobOutcome outcome) {
    Result result = outcome.requireResult();
    ProvedStatement statement = result.partitions().getFirst();
    return CircomProof.newBuilder()
        .setJobId(jobId)
        .setProofJson(SnarkjsJson.toJson(statement.proof()))
        .setPublicJson(SnarkjsJson.toJson(statement.publicInputs()))
        .setDevice(result.devices().getFirst())
        .setTotalMs(outcome.times().total().toMillis())
        .build();
  }

  /** Collects one call's header and chunks. */
  private final class WitnessCollector implements StreamObserver<WitnessPart> {
    final CompletableFuture<ByteString> witness = new CompletableFuture<>();
    private @Nullable WitnessHeader header;
    private ByteString received = ByteString.EMPTY;

    WitnessHeader getHeader() {
      if (header == null) {
        throw new BadInputException("the first message must be the header");
      }
      return header;
    }

    @Override
    public void onNext(WitnessPart part) {
      try {
        if (header == null) {
          header = part.hasHeader() ? part.getHeader() : null;
          circom.getKey(getHeader().getKey());
        } else if (!part.hasChunk()) {
          throw new BadInputException("send one header, and then only chunks");
        } else if (part.getChunk().size() > CircomService.MAX_REQUEST_BYTES - received.size()) {
          throw new BadInputException("a witness must be smaller than 2 GiB");
        } else {
          received = received.concat(part.getChunk());
        }
      } catch (RuntimeException e) {
        witness.completeExceptionally(e);
      }
    }

    @Override
    public void onError(Throwable disconnect) {
      received = ByteString.EMPTY;
    }

    @Override
    public void onCompleted() {
      witness.complete(received);
    }
  }
}
