package grotto.server.grpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import grotto.api.BadInputException;
import grotto.server.jobs.JobHandle;
import grotto.server.jobs.JobService;
import grotto.server.proto.Cuzk.AwaitProofRequest;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import grotto.server.proto.Cuzk.CancelProofRequest;
import grotto.server.proto.Cuzk.CancelProofResponse;
import grotto.server.proto.Cuzk.EvictSrsRequest;
import grotto.server.proto.Cuzk.EvictSrsResponse;
import grotto.server.proto.Cuzk.GetMetricsRequest;
import grotto.server.proto.Cuzk.GetMetricsResponse;
import grotto.server.proto.Cuzk.GetStatusRequest;
import grotto.server.proto.Cuzk.GetStatusResponse;
import grotto.server.proto.Cuzk.PreloadSrsRequest;
import grotto.server.proto.Cuzk.PreloadSrsResponse;
import grotto.server.proto.Cuzk.ProveRequest;
import grotto.server.proto.Cuzk.ProveResponse;
import grotto.server.proto.Cuzk.SubmitProofRequest;
import grotto.server.proto.Cuzk.SubmitProofResponse;
import grotto.server.proto.ProvingEngineGrpc;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** {@code cuzk.v1.ProvingEngine}. As in cuzk, a failed proof is a reply and not a gRPC error. */
final class CuzkAdapter extends ProvingEngineGrpc.ProvingEngineImplBase {
  private final JobService jobs;
  private final Supplier<String> metrics;
  private final Replies replies;

  CuzkAdapter(JobService jobs, Supplier<String> metrics) {
    this.jobs = jobs;
    this.metrics = metrics;
    this.replies = new Replies(jobs);
  }

  private JobHandle submitJob(SubmitProofRequest message) {
    return jobs.submit(
        Messages.toSubmission(
            message.getRequestId(),
            message.getPriority(),
            () ->
                Messages.computeDigest(
                    message.toBuilder().clearPriority().build(), ByteString.EMPTY)),
        Messages.toRequest(message));
  }

  /** This caller never detaches, so the job outlives the call. */
  @Override
  public void submitProof(SubmitProofRequest request, StreamObserver<SubmitProofResponse> caller) {
    replies.respond(
        caller,
        () -> {
          JobHandle job = submitJob(request);
          return SubmitProofResponse.newBuilder()
              .setJobId(job.id())
              .setQueuePosition(jobs.getQueuePosition(job))
              .build();
        });
  }

  @Override
  public void prove(ProveRequest request, StreamObserver<ProveResponse> caller) {
    replies.respondAsync(
        caller,
        () -> {
          if (!request.hasSubmit()) {
            throw new BadInputException("the request has no 'submit'");
          }
          return awaitResponse(submitJob(request.getSubmit()))
              .thenApply(result -> ProveResponse.newBuilder().setResult(result).build());
        });
  }

  private CompletableFuture<AwaitProofResponse> awaitResponse(JobHandle job) {
    return replies
        .awaitWhileConnected(job)
        .thenApply(outcome -> Messages.toResponse(job.id(), outcome.encode()));
  }

  @Override
  public void awaitProof(AwaitProofRequest request, StreamObserver<AwaitProofResponse> caller) {
    String id = request.getJobId();
    replies.respondAsync(
        caller,
        () -> {
          Optional<JobHandle> job = jobs.attach(id);
          if (job.isEmpty()) {
            return completedFuture(Messages.toResponse(id, jobs.getStoredOutcome(id)));
          }
          CompletableFuture<AwaitProofResponse> reply = awaitResponse(job.get());
          // The field is unsigned; values of 2^63 and above are treated as no limit.
          return request.getTimeoutMs() <= 0
              ? reply
              : reply.completeOnTimeout(
                  newTimeoutResponse(id), request.getTimeoutMs(), TimeUnit.MILLISECONDS);
        });
  }

  private static AwaitProofResponse newTimeoutResponse(String id) {
    return AwaitProofResponse.newBuilder()
        .setJobId(id)
        .setStatus(AwaitProofResponse.Status.TIMEOUT)
        .setErrorMessage("the job is not done yet")
        .build();
  }

  /** {@code was_running} is true for a queued job too. */
  @Override
  public void cancelProof(CancelProofRequest request, StreamObserver<CancelProofResponse> caller) {
    replies.respond(
        caller,
        () ->
            CancelProofResponse.newBuilder()
                .setWasRunning(jobs.cancel(request.getJobId()))
                .build());
  }

  @Override
  public void getStatus(GetStatusRequest request, StreamObserver<GetStatusResponse> caller) {
    replies.respond(caller, () -> StatusMessage.of(jobs.takeSnapshot()));
  }

  @Override
  public void getMetrics(GetMetricsRequest request, StreamObserver<GetMetricsResponse> caller) {
    replies.respond(
        caller, () -> GetMetricsResponse.newBuilder().setPrometheusText(metrics.get()).build());
  }

  @Override
  public void preloadSRS(PreloadSrsRequest request, StreamObserver<PreloadSrsResponse> caller) {
    long startNanos = System.nanoTime();
    replies.respondAsync(
        caller,
        () ->
            jobs.preloadKey(request.getCircuitId())
                .thenApply(
                    wasResident ->
                        PreloadSrsResponse.newBuilder()
                            .setAlreadyLoaded(wasResident)
                            .setLoadTimeMs(
                                Duration.ofNanos(System.nanoTime() - startNanos).toMillis())
                            .build()));
  }

  @Override
  public void evictSRS(EvictSrsRequest request, StreamObserver<EvictSrsResponse> caller) {
    replies.respond(
        caller,
        () -> {
          OptionalLong freedBytes = jobs.evictKey(request.getCircuitId());
          return EvictSrsResponse.newBuilder()
              .setWasLoaded(freedBytes.isPresent())
              .setFreedBytes(freedBytes.orElse(0))
              .build();
        });
  }
}
