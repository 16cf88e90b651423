package grotto.app.bench;

import static com.google.common.base.Verify.verify;
import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.app.common.CommonOptions;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.sample.Samples;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto bench filecoin}. */
@Command(
    name = "filecoin",
    description = "Time what the host does for a Filecoin request. It needs no parameters.",
    footer = {"%nExample:", "  grotto bench filecoin porep-32g --steps witness --threads 1"})
final class FilecoinBench implements Runnable {
  private static final long ALIGNMENT_SLACK = 64;

  private enum Step {
    SHAPE,
    PARSE,
    CHECK,
    INPUTS,
    WITNESS
  }

  @Mixin private final CommonOptions options = new CommonOptions();
  @Mixin private final Session session = new Session();

  @Parameters(paramLabel = "CIRCUIT", arity = "1..*", description = "Such as porep-32g.")
  private List<String> circuits = List.of();

  @Option(
      names = "--steps",
      split = ",",
      paramLabel = "STEP",
      description =
          "Some of: shape (record it), parse (a saved request), check (decode and follow the"
              + " openings), inputs (of all partitions), witness (of one partition).")
  private List<Step> steps = List.of(Step.values());

  @Option(names = "--threads", paramLabel = "N", description = "Host threads (default: all).")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Override
  public void run() {
    options.configuration();
    session.start();
    if (threads < 1) {
      throw new BadInputException("--threads must be at least 1, not " + threads);
    }
    List<CircuitId> ids = circuits.stream().map(FilecoinFamily::parseCircuitId).toList();
    System.out.println("# " + threads + " threads");
    try (ForkJoinPool pool = new ForkJoinPool(threads)) {
      for (CircuitId id : ids) {
        pool.submit(() -> steps.forEach(new CircuitBenchmark(id)::report)).join();
      }
    }
  }

  /** A circuit and its sample. Each step must give the sample's rows or public inputs again. */
  private final class CircuitBenchmark {
    private final CircuitId id;
    private final Shape shape;
    private final byte[] json;
    private final ProofRequest request;
    private final FilecoinStatement statement;
    private final List<Element> inputs;

    CircuitBenchmark(CircuitId id) {
      this.id = id;
      shape = FilecoinFamily.compile(id).shape();
      request = Samples.request(id, 1);
      json = request.toJson();
      statement = FilecoinStatement.decode(request);
      inputs = statement.publicInputs(0);
    }

    void report(Step step) {
      Session.Runs<?> runs =
          switch (step) {
            case SHAPE ->
                session.time(
                    () -> FilecoinFamily.compile(id).shape().rows(),
                    rows -> verify(rows == shape.rows()));
            case PARSE ->
                time(
                    () -> FilecoinStatement.decode(ProofRequest.read(json)).publicInputs(0),
                    Function.identity());
            case CHECK ->
                time(() -> FilecoinStatement.of(request).publicInputs(0), Function.identity());
            case INPUTS -> time(this::computeAllInputs, List::getFirst);
            case WITNESS -> timeWitness();
          };
      Map<String, Double> details =
          switch (step) {
            case PARSE -> Map.of("file bytes", (double) json.length);
            case WITNESS -> Map.of("witness bytes", (double) computeWitnessBytes());
            default -> Map.of();
          };
      String work = step.name().toLowerCase(Locale.ROOT) + " " + id;
      session.report(runs.toRow(work, shape.rows(), "host", details));
    }

    /** The memory is used again for each run, as the engine does. */
    private Session.Runs<Witness> timeWitness() {
      try (Arena arena = Arena.ofShared()) {
        MemorySegment buffer = arena.allocate(computeWitnessBytes() + ALIGNMENT_SLACK, Long.BYTES);
        return time(
            () -> statement.witness(0, shape, SegmentAllocator.slicingAllocator(buffer)),
            witness -> IntStream.range(1, shape.inputCount()).mapToObj(witness::get).toList());
      }
    }

    private <T> Session.Runs<T> time(Supplier<T> work, Function<T, List<Element>> inputsOf) {
      return session.time(work, result -> verify(inputsOf.apply(result).equals(inputs)));
    }

    private long computeWitnessBytes() {
      return shape.fieldWireMask().cardinality() * SCALAR_BYTES
          + shape.fieldWireMask().words().byteSize();
    }

    private List<List<Element>> computeAllInputs() {
      return IntStream.range(0, statement.partitions()).mapToObj(statement::publicInputs).toList();
    }
  }
}
