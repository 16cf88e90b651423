package grotto.server.jobs;

import grotto.api.Checkpoint;
import grotto.api.internal.Parallel;
import grotto.prover.engine.Priority;
import grotto.prover.engine.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;

/**
 * Decodes requests. A large request needs several times its size during decoding, so at most two
 * are decoded concurrently, in arrival order; small and high-priority requests bypass that queue.
 */
final class RequestDecoders implements AutoCloseable {
  private static final long LARGE_REQUEST_BYTES = 4 << 20;

  private final ExecutorService largeRequestQueue = Executors.newFixedThreadPool(2);
  private final ForkJoinPool normalPool = new ForkJoinPool(Parallel.threadCount());
  private final ForkJoinPool criticalPool = new ForkJoinPool(Parallel.threadCount());

  CompletableFuture<Request> decode(JobRequest request, JobHandle job, long requestBytes) {
    Supplier<Request> task =
        () -> {
          job.throwIfCancelled();
          return Checkpoint.callWithHook(job::throwIfCancelled, request::decode);
        };
    if (job.priority() == Priority.CRITICAL) {
      return CompletableFuture.supplyAsync(task, criticalPool);
    }
    if (requestBytes < LARGE_REQUEST_BYTES || job.priority() == Priority.HIGH) {
      return CompletableFuture.supplyAsync(task, normalPool);
    }
    return CompletableFuture.supplyAsync(
        () -> CompletableFuture.supplyAsync(task, normalPool).join(), largeRequestQueue);
  }

  @Override
  public void close() {
    largeRequestQueue.close();
    normalPool.close();
    criticalPool.close();
  }
}
