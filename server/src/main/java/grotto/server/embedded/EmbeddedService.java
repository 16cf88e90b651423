package grotto.server.embedded;

import grotto.api.internal.Futures;
import grotto.filecoin.ProofRequest;
import grotto.prover.engine.Engine;
import grotto.prover.engine.EngineBuilder;
import grotto.server.DaemonSettings;
import grotto.server.jobs.JobService;
import grotto.server.jobs.RequestBudget;
import grotto.server.jobs.Submission;
import grotto.server.jobs.Upload;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** An engine and its job service. Thread-safe. */
public final class EmbeddedService implements AutoCloseable {
  private final Engine engine;
  private final JobService jobs;
  private final RequestBudget budget;
  private final CompletableFuture<Void> failure = new CompletableFuture<>();

  /** Opens the devices and starts to preload keys. It ignores the addresses in the settings. */
  public EmbeddedService(DaemonSettings settings, EngineBuilder builder) {
    engine = builder.build();
    jobs = new JobService(engine, settings.keys(), settings.maxJobs());
    budget = new RequestBudget(settings.maxRequestBytes(), settings.uploadTimeout());
    engine.onHalt().thenAccept(failure::completeExceptionally);
    for (String name : settings.preloadedKeys()) {
      jobs.preloadKey(name).exceptionally(failure::completeExceptionally);
    }
  }

  public JobService jobs() {
    return jobs;
  }

  /** Returns a future that only fails: when a preload fails or no working device is left. */
  public CompletableFuture<Void> onFailure() {
    return failure.copy();
  }

  /**
   * Blocks until a request is proved, and returns the proof as the chain takes it.
   *
   * @throws grotto.server.errors.ServiceException if it is rejected or fails
   */
  public byte[] prove(ProofRequest request) {
    try (Upload upload = budget.openReservedUpload()) {
      upload.addBytes(
          request.vanillaProof().remaining()
              + request.vanillaProofs().stream().mapToLong(ByteBuffer::remaining).sum());
      var outcome =
          Futures.join(jobs.submit(Submission.anonymous("local", upload), request).onOutcome());
      outcome.requireResult();
      ByteBuffer encoded = outcome.encode().proofs();
      byte[] proof = new byte[encoded.remaining()];
      encoded.get(proof);
      return proof;
    }
  }

  @Override
  public void close() {
    try (engine;
        budget) {
      jobs.close();
    }
  }
}
