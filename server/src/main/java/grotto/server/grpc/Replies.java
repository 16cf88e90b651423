package grotto.server.grpc;

import grotto.server.errors.SafeText;
import grotto.server.errors.ServiceException;
import grotto.server.jobs.JobHandle;
import grotto.server.jobs.JobOutcome;
import grotto.server.jobs.JobService;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Answers calls, and maps each failure to its gRPC status. */
record Replies(JobService jobs) {
  <T> void respond(StreamObserver<T> caller, Supplier<T> reply) {
    respondAsync(caller, () -> CompletableFuture.completedFuture(reply.get()));
  }

  <T> void respondAsync(StreamObserver<T> caller, Supplier<CompletionStage<T>> reply) {
    var _ =
        CompletableFuture.completedFuture(caller)
            .thenCompose(_ -> reply.get())
            .whenComplete(
                (message, failure) -> {
                  if (failure == null) {
                    caller.onNext(message);
                    caller.onCompleted();
                  } else {
                    caller.onError(toStatus(jobs.toClientError(failure)).asRuntimeException());
                  }
                });
  }

  /** Waits for {@code job}, and detaches when the current call ends for any reason. */
  CompletableFuture<JobOutcome> awaitWhileConnected(JobHandle job) {
    Context.current().addListener(_ -> jobs.detach(job), Runnable::run);
    return job.onOutcome();
  }

  static Status toStatus(ServiceException failure) {
    Status status =
        switch (failure.code()) {
          case INVALID_INPUT -> Status.INVALID_ARGUMENT;
          case FALSE_STATEMENT -> Status.FAILED_PRECONDITION;
          case NOT_FOUND -> Status.NOT_FOUND;
          case UNSUPPORTED -> Status.UNIMPLEMENTED;
          case KEY_IN_USE -> Status.ABORTED;
          case OVERLOADED, TOO_LARGE, INSUFFICIENT_MEMORY -> Status.RESOURCE_EXHAUSTED;
          case UPLOAD_TIMEOUT, WITNESS_TIMEOUT -> Status.DEADLINE_EXCEEDED;
          case STOPPING -> Status.UNAVAILABLE;
          case CANCELLED -> Status.CANCELLED;
          case INTERNAL -> Status.INTERNAL;
        };
    // The description travels in a header, which clients limit to 8 KiB.
    return status.withDescription(SafeText.toOneLine(failure.getMessage()));
  }
}
