package grotto.app.filecoin;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import grotto.api.backend.Reuse;
import grotto.api.internal.Futures;
import grotto.app.common.Progress;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.SealBatch;
import grotto.filecoin.circuit.CircuitId;
import grotto.prover.aggregation.Aggregator;
import grotto.prover.aggregation.ProverSrs;
import grotto.prover.aggregation.SnarkPackVersion;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.engine.Engine;
import grotto.prover.engine.EngineBuilder;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Request;
import grotto.prover.engine.Result;
import grotto.prover.engine.Stage;
import grotto.prover.format.Params;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.VerifyingKey;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An engine for one request. It opens the backend, records the shape and loads the key in the
 * background, so that the caller can parse and check the request concurrently.
 */
final class ProvingSession implements AutoCloseable {
  /** The approximate size of a parameter file per constraint. */
  private static final long KEY_BYTES_PER_ROW = 450;

  private static final Executor NEW_THREAD = task -> Thread.ofPlatform().daemon().start(task);

  private record Startup(
      CircuitId circuit,
      CompletableFuture<ProvingKey> key,
      KeySource source,
      CompletableFuture<Engine> engine) {}

  private final ParameterFiles files;
  private final Backends backends;
  private final Progress progress;
  private final AtomicInteger verifiedCount = new AtomicInteger();
  private volatile int partitionCount = 1;
  private @Nullable Startup startup;

  ProvingSession(ParameterFiles files, Backends backends, Progress progress) {
    this.files = files;
    this.backends = backends;
    this.progress = progress;
  }

  /**
   * Starts to load the key of {@code circuit}, if it exists. {@link #prove} reports any failure.
   */
  void preload(CircuitId circuit) {
    if (Files.exists(files.params(circuit))) {
      start(circuit);
    }
  }

  /** Proves {@code statement}. An invalid key is reported in preference to a backend failure. */
  Result prove(FilecoinStatement statement) {
    partitionCount = statement.partitions();
    progress.setStep("loading the key");
    Startup started = start(statement.circuitId());
    Futures.join(started.key);
    return Futures.join(started.engine).submit(Request.of(started.source, statement)).await();
  }

  /** Returns whether the key, which must have loaded, uses a prepared file. */
  boolean isPrepared() {
    return startup != null && Futures.join(startup.key).isPrepared();
  }

  /** Aggregates the proofs of a non-interactive PoRep, on the host because there are so few. */
  byte[] aggregate(FilecoinStatement statement, Result result, ProverSrs srs) {
    progress.setStep("aggregating");
    byte[] binding = SealBatch.of(List.of(statement.verifyInfo())).computeBinding();
    VerifyingKey key = Params.readVerifyingKey(files.params(statement.circuitId()));
    try (OpenDevice host = backends.openHost()) {
      return new Aggregator(srs, key, host.device())
          .aggregate(result.partitions(), binding, SnarkPackVersion.V2)
          .toBytes();
    }
  }

  private Startup start(CircuitId circuit) {
    if (startup != null && startup.circuit.equals(circuit)) {
      return startup;
    }
    close();
    KeySource file = KeySource.params(new FilecoinFamily(), circuit.toString(), files.directory());
    CompletableFuture<ProvingKey> key = supplyAsync(file.opener(), NEW_THREAD);
    KeySource source = new KeySource(file.name(), () -> Futures.join(key));
    startup =
        new Startup(
            circuit, key, source, supplyAsync(() -> startEngine(circuit, source), NEW_THREAD));
    return startup;
  }

  private Engine startEngine(CircuitId circuit, KeySource source) {
    EngineBuilder builder = Engine.builder(backends);
    if (hasOnePartition(circuit)) {
      // The row count selects the backend, and the exact one is unknown until the shape is
      // recorded.
      long estimatedRowCount = files.params(circuit).toFile().length() / KEY_BYTES_PER_ROW;
      builder.devices(List.of(backends.open(estimatedRowCount))).reuse(Reuse.ONCE);
    }
    Engine engine = builder.timeline(span -> reportProgress(span.stage())).build();
    // A failure to load recurs in the job, which reports it.
    var _ = engine.preload(source);
    return engine;
  }

  /** Returns whether a request has one partition, unless it is a non-interactive PoRep. */
  private static boolean hasOnePartition(CircuitId circuit) {
    return switch (circuit.kind()) {
      case POREP -> circuit.size().porepPartitions() == 1;
      case SNAP -> circuit.size().snapPartitions() == 1;
      case WINDOW_POST, WINNING_POST -> true;
    };
  }

  private void reportProgress(Stage stage) {
    int done = stage == Stage.VERIFY ? verifiedCount.incrementAndGet() : verifiedCount.get();
    progress.setFraction(Math.min(1, (double) done / partitionCount));
    progress.setStep(done + " of " + partitionCount + " partitions");
  }

  @Override
  public void close() {
    if (startup != null && startup.engine.handle((_, failure) -> failure == null).join()) {
      startup.engine.join().close();
    }
  }
}
