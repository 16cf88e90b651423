package grotto.app.circom;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.backend.Reuse;
import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.circom.witness.CircuitInputs;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.engine.Engine;
import grotto.prover.engine.Job;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Request;
import grotto.prover.engine.WitnessSource;
import grotto.prover.format.Wtns;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.ProvingKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto prove-batch}. A bad witness is reported, and does not stop the others. */
@Command(
    name = "prove-batch",
    description = "Prove many witnesses, loading the key once.",
    footer = {"%nExample:", "  grotto prove-batch circuit.zkey witnesses/ --out proofs/"})
public final class ProveBatchCommand implements Callable<Integer> {
  /** Fewer proofs than this do not amortize precomputed multiples of the key. */
  private static final int MIN_PROOFS_FOR_TABLES = 40;

  /** Fills the workers and the lookahead of a device. */
  private static final int JOBS_PER_DEVICE = 4;

  @Parameters(index = "0", paramLabel = "KEY.zkey", description = "The proving key.")
  Path keyFile;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "WITNESS",
      description = ".wtns files, or directories of them. With --wasm, input .json files.")
  List<Path> inputPaths;

  @Option(
      names = {"-o", "--out"},
      required = true,
      paramLabel = "DIRECTORY",
      description =
          "Where NAME.proof.json and NAME.public.json go, for each NAME.wtns or NAME.json.")
  Path outputDirectory;

  @Option(
      names = "--wasm",
      paramLabel = "CIRCUIT.wasm",
      description = "circom's witness generator, to compute each witness from an input file.")
  @Nullable Path wasm;

  @Mixin SymbolsOption symbols;

  @Mixin BackendOptions options;

  private final List<String> failures = new ArrayList<>();
  private boolean hasBadInput;

  @Override
  public Integer call() throws IOException {
    Stopwatch stopwatch = Stopwatch.createStarted();
    Backends backends = options.backends().build();
    List<Path> witnesses = InputPaths.expand(inputPaths, wasm == null ? "*.wtns" : "*.json");
    WitnessCalculator calculator =
        wasm == null ? null : WitnessCalculation.loadCalculator(wasm, symbols);
    long rowCount;
    try (ProvingKey key = Zkey.open(keyFile)) {
      if (calculator != null) {
        calculator.requireCompatible(key);
      }
      rowCount = key.domainSize() * witnesses.size();
    }
    requireOutputs(witnesses);
    Backends.Choice choice = backends.choose(rowCount);
    List<OpenDevice> devices =
        choice.devices().size() > 1 ? backends.openAll() : List.of(backends.open(rowCount));
    Reuse reuse = witnesses.size() < MIN_PROOFS_FOR_TABLES ? Reuse.ONCE : Reuse.MANY;
    int maxPendingJobs = JOBS_PER_DEVICE * devices.size() + backends.limits().threads();
    try (Engine engine = Engine.builder(backends).devices(devices).reuse(reuse).build()) {
      proveAll(engine, witnesses, file -> createWitnessSource(file, calculator), maxPendingJobs);
    }
    failures.forEach(System.out::println);
    System.out.println(
        "Proved and verified %s of %s on %s in %s"
            .formatted(
                witnesses.size() - failures.size(),
                witnesses.size(),
                choice.backend().name(),
                Reports.formatDuration(stopwatch.elapsed())));
    if (failures.isEmpty()) {
      return ExitCodes.DONE;
    }
    String summary = failures.size() + " of " + witnesses.size() + " witnesses have no proof";
    throw hasBadInput ? new BadInputException(summary) : new FalseStatementException(summary);
  }

  private static WitnessSource createWitnessSource(
      Path file, @Nullable WitnessCalculator calculator) {
    return calculator == null
        ? (key, memory) -> Wtns.read(file, key, memory)
        : calculator.asWitnessSource(CircuitInputs.read(file));
  }

  /** A job holds its result until it is written, so at most {@code maxPendingJobs} exist. */
  private void proveAll(
      Engine engine,
      List<Path> witnesses,
      Function<Path, WitnessSource> sources,
      int maxPendingJobs) {
    try (Progress progress = new Progress("Proving")) {
      KeySource source = KeySource.zkey(keyFile);
      engine.preload(source).toCompletableFuture().join();
      Iterator<Path> unsubmitted = witnesses.iterator();
      Queue<Job> pending = new ArrayDeque<>();
      for (int i = 0; i < witnesses.size(); i++) {
        while (pending.size() < maxPendingJobs && unsubmitted.hasNext()) {
          Path file = unsubmitted.next();
          pending.add(engine.submit(Request.of(source, sources.apply(file))));
        }
        progress.setFraction((double) i / witnesses.size());
        writeResult(witnesses.get(i), pending.remove());
      }
    }
  }

  private void writeResult(Path witness, Job job) {
    try {
      getOutputFiles(witness).write(job.await().partitions().getFirst());
    } catch (FalseStatementException e) {
      // A failed assertion's message already starts with its input's name.
      String message = String.valueOf(e.getMessage());
      failures.add(
          Reports.toSingleLine(
              message.startsWith(witness.toString()) ? message : witness + ": " + message));
    } catch (BadInputException e) {
      hasBadInput = true;
      failures.add(Reports.toSingleLine(String.valueOf(e.getMessage())));
    }
  }

  private void requireOutputs(List<Path> witnesses) throws IOException {
    Map<ProofOutputFiles, Path> witnessByOutput = new HashMap<>();
    for (Path witness : witnesses) {
      Path other = witnessByOutput.put(getOutputFiles(witness), witness);
      if (other != null) {
        throw new BadInputException(
            other + " and " + witness + " have one name, so their proofs would too");
      }
    }
    if (Files.isRegularFile(outputDirectory)) {
      throw new BadInputException(
          outputDirectory + ": --out takes a directory, and this is a file");
    }
    Files.createDirectories(outputDirectory);
    getOutputFiles(witnesses.getFirst()).require();
  }

  private ProofOutputFiles getOutputFiles(Path witness) {
    String name = MoreFiles.getNameWithoutExtension(witness);
    return new ProofOutputFiles(
        outputDirectory.resolve(name + ".proof.json"),
        outputDirectory.resolve(name + ".public.json"));
  }
}
