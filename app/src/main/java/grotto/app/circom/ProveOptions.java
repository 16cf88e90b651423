package grotto.app.circom;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import grotto.api.Checkpoint;
import grotto.api.backend.Reuse;
import grotto.api.r1cs.Witness;
import grotto.app.common.BackendOptions;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.Phase;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiFunction;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What {@code prove} and {@code fullprove} share, as a picocli mixin: one proof, files to files.
 */
final class ProveOptions {
  /** Code that is not yet compiled gains nothing from more threads than this allows. */
  private static final long ROWS_PER_READER_THREAD = 1 << 19;

  @Option(names = "--json", description = "Print the backend and each phase's time as JSON.")
  boolean json;

  @Mixin BackendOptions options;

  private final Stopwatch stopwatch = Stopwatch.createStarted();

  /** Proves with a witness that {@code source} makes, on other threads, while the key loads. */
  void run(Path keyFile, BiFunction<ProvingKey, Arena, Witness> source, ProofOutputFiles outputs) {
    Backends backends = options.backends().build();
    Progress progress = new Progress("Proving");
    Timings timings = progress.followPhases();
    // The process ends with the command, so the key and the witness need never be freed.
    ProvingKey key = Zkey.open(keyFile);
    CompletableFuture<Witness> witness =
        CompletableFuture.supplyAsync(
            () -> timings.time(Phase.WITNESS, () -> source.apply(key, Arena.global())),
            createReaderPool(key));
    // The key memoizes its shape; a failure here is thrown again when the prover reads it.
    var _ = createReaderPool(key).submit(key::shape);
    Runnable throwIfWitnessFailed = () -> witness.getNow(null);
    try (progress;
        OpenDevice device = backends.open(key.domainSize());
        Prover prover =
            Checkpoint.callWithHook(
                throwIfWitnessFailed,
                () -> Prover.load(key, device.device(), Reuse.ONCE, timings))) {
      ProvedStatement statement =
          device.device().info().gpu()
              ? prover.prove(witness.join(), timings, () -> backends.openHost().device())
              : prover.prove(witness.join(), timings);
      outputs.write(statement);
      progress.close();
      if (!outputs.hasStream()) {
        printReport(device, key, timings);
      }
    }
  }

  private static ForkJoinPool createReaderPool(ProvingKey key) {
    int processors = Runtime.getRuntime().availableProcessors();
    return new ForkJoinPool(Math.clamp(key.domainSize() / ROWS_PER_READER_THREAD, 1, processors));
  }

  private void printReport(OpenDevice device, ProvingKey key, Timings timings) {
    if (json) {
      Reports.printJson(
          ImmutableMap.of(
              "backend", device.backend(),
              "device", device.device().info().name(),
              "prepared", key.isPrepared(),
              "seconds", Reports.toSeconds(stopwatch.elapsed()),
              "phases", Reports.toPhaseSeconds(timings)));
      return;
    }
    System.out.println(
        "Proved and verified on " + device + " in " + Reports.formatDuration(stopwatch.elapsed()));
    LoggerFactory.getLogger(ProveOptions.class)
        .atInfo()
        .log(() -> "Phases:\n" + Reports.formatPhaseTable(timings));
  }
}
