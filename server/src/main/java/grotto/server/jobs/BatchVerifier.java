package grotto.server.jobs;

import static java.util.Objects.requireNonNull;

import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Verifies concurrent calls together. One batch runs for each key, and the calls that arrive
 * meanwhile form the next, so a single call waits for nothing. Thread-safe.
 */
final class BatchVerifier {
  private record PendingCall(ProvedStatement statement, CompletableFuture<Boolean> isValid) {}

  private final Executor executor;

  /** Has an entry for each verifier with a batch scheduled or running. */
  private final Map<Verifier, List<PendingCall>> pendingCalls = new HashMap<>();

  BatchVerifier(Executor executor) {
    this.executor = executor;
  }

  /** Parses a statement on the executor, and completes with whether its proof is valid. */
  CompletableFuture<Boolean> verify(
      Verifier verifier, KeyMetrics metrics, Supplier<ProvedStatement> parser) {
    return CompletableFuture.supplyAsync(parser, executor)
        .thenCompose(statement -> enqueue(verifier, metrics, statement));
  }

  private synchronized CompletableFuture<Boolean> enqueue(
      Verifier verifier, KeyMetrics metrics, ProvedStatement statement) {
    if (!pendingCalls.containsKey(verifier)) {
      executor.execute(() -> runBatch(verifier, metrics));
    }
    PendingCall call = new PendingCall(statement, new CompletableFuture<>());
    pendingCalls.computeIfAbsent(verifier, _ -> new ArrayList<>()).add(call);
    return call.isValid();
  }

  private void runBatch(Verifier verifier, KeyMetrics metrics) {
    List<PendingCall> batch;
    synchronized (this) {
      batch = requireNonNull(pendingCalls.put(verifier, new ArrayList<>()));
    }
    try {
      Set<Integer> invalid =
          Set.copyOf(verifier.findInvalid(batch.stream().map(PendingCall::statement).toList()));
      metrics.recordBatch(batch.size() - invalid.size(), invalid.size());
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).isValid().complete(!invalid.contains(i));
      }
    } catch (RuntimeException | Error e) {
      batch.forEach(call -> call.isValid().completeExceptionally(e));
    }
    synchronized (this) {
      if (requireNonNull(pendingCalls.get(verifier)).isEmpty()) {
        pendingCalls.remove(verifier);
      } else {
        executor.execute(() -> runBatch(verifier, metrics));
      }
    }
  }
}
