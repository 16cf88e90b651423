package grotto.app.bench;

import grotto.api.BadInputException;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.family.Statement;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.sample.Samples;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Params;
import grotto.prover.format.R1cs;
import grotto.prover.format.Wtns;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.Phase;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto bench proof}. */
@Command(
    name = "proof",
    description = {
      "Time whole proofs with the key loaded, from a .wtns file or a Filecoin request to the"
          + " verified proof. Partitions are proved one after another."
    },
    footer = {
      "%nExample:",
      "  grotto bench proof poseidon sha256 --sizes 2^16,2^20",
      "  grotto bench proof porep-2k winning-32g"
    })
final class ProofBench extends Benchmark {
  private static final String POSEIDON = "poseidon";
  private static final String SHA256 = "sha256";
  private static final long ALIGNMENT_SLACK = 4096;

  /** One request: it passes each of its witnesses, computed in the given memory, to the prover. */
  private interface Job {
    void run(
        ProvingKey key,
        BiConsumer<Timings, Function<SegmentAllocator, Witness>> prove,
        Timings timings);
  }

  @Parameters(
      paramLabel = "CIRCUIT",
      arity = "0..*",
      description = "poseidon, sha256 (the default: both) or a Filecoin circuit such as porep-2k.")
  private List<String> circuits = List.of(POSEIDON, SHA256);

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      converter = Sizes.class,
      description = "Rows for poseidon and sha256 to fill (default: 2^16).")
  private List<Long> sizes = List.of(1L << 16);

  @Option(
      names = "--reuse",
      split = ",",
      paramLabel = "KIND",
      description = "many (the default) lets the backend precompute tables; once does not.")
  private List<Reuse> reuses = List.of(Reuse.MANY);

  @Option(
      names = "--prepared",
      description = "Prove with prepared keys, which the test setup writes from its secrets.")
  private boolean prepared;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Prove only the first N partitions of a Filecoin request.")
  private int partitions = Integer.MAX_VALUE;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description =
          "Leave test keys, circuits and witnesses here, and reuse the keys that are here.")
  private @Nullable Path keep;

  @Override
  void run(OpenDevice open) {
    if (partitions < 1) {
      throw new BadInputException("--partitions must be at least 1, not " + partitions);
    }
    circuits.stream().filter(name -> !isCircom(name)).forEach(FilecoinFamily::parseCircuitId);
    for (String name : circuits) {
      if (isCircom(name)) {
        curves.forEach(curve -> sizes.forEach(size -> timeCircomProof(open, name, curve, size)));
      } else {
        timeFilecoinProof(open, name);
      }
    }
  }

  private static boolean isCircom(String name) {
    return name.equals(POSEIDON) || name.equals(SHA256);
  }

  private void timeCircomProof(OpenDevice open, String name, Curve curve, long size) {
    Circuit circuit =
        name.equals(POSEIDON) ? new PoseidonChain(size) : Sha256Blocks.createForDomain(curve, size);
    Map<String, Double> setupDetails = new LinkedHashMap<>();
    CompiledCircuit compiled =
        timeStep(setupDetails, "record", () -> CompiledCircuit.compile(curve, circuit));
    try (WorkDirectory directory = new WorkDirectory(keep)) {
      String stem = name + "-" + curve + "-" + size;
      Path wtns = directory.resolve(stem + ".wtns");
      Wtns.write(wtns, compiled.witness(circuit));
      if (keep != null) {
        R1cs.write(directory.resolve(stem + ".r1cs"), compiled.shape());
      }
      Path zkey = directory.resolve(toKeyFileName(stem + ".zkey"));
      createKeyIfMissing(open, compiled.shape(), KeyFormat.ZKEY, zkey, setupDetails);
      timeProofs(
          open,
          "proof " + name + " " + curve,
          () -> Zkey.open(zkey),
          setupDetails,
          (key, prove, timings) -> prove.accept(timings, memory -> Wtns.read(wtns, key, memory)));
    }
  }

  private void timeFilecoinProof(OpenDevice open, String name) {
    FilecoinFamily family = new FilecoinFamily();
    Map<String, Double> setupDetails = new LinkedHashMap<>();
    Shape shape = timeStep(setupDetails, "record", () -> family.compileShape(name));
    byte[] request =
        timeStep(
            setupDetails,
            "sample",
            () -> Samples.request(FilecoinFamily.parseCircuitId(name), 1).toJson());
    int count = Math.min(partitions, family.read(request).partitions());
    setupDetails.put("partitions", (double) count);
    try (WorkDirectory directory = new WorkDirectory(keep)) {
      Path params = directory.resolve(toKeyFileName(family.keyName(name)));
      createKeyIfMissing(open, shape, KeyFormat.PARAMS, params, setupDetails);
      timeProofs(
          open,
          "proof " + name,
          () -> Params.open(params, shape),
          setupDetails,
          (_, prove, timings) -> {
            Statement statement = timings.time(Phase.WITNESS, () -> family.read(request));
            for (int i = 0; i < count; i++) {
              int partition = i;
              prove.accept(timings, memory -> statement.witness(partition, shape, memory));
            }
          });
    }
  }

  /** A prepared key has its own name, since a key uses its prepared file whenever that exists. */
  private String toKeyFileName(String name) {
    return prepared ? "prepared-" + name : name;
  }

  private void createKeyIfMissing(
      OpenDevice open, Shape shape, KeyFormat format, Path file, Map<String, Double> setupDetails) {
    setupDetails.put("wires", (double) shape.wireCount());
    setupDetails.put(
        "share in B", (double) shape.computeDensity(MatrixId.B).cardinality() / shape.wireCount());
    if (!Files.exists(file)) {
      timeStep(
          setupDetails,
          "setup",
          () ->
              prepared
                  ? TestSetup.writeWithPreparedFile(shape, format, file, open.device(), _ -> {})
                  : TestSetup.write(shape, format, file, open.device()));
    }
  }

  private void timeProofs(
      OpenDevice open,
      String work,
      Supplier<ProvingKey> opener,
      Map<String, Double> setupDetails,
      Job job) {
    for (Reuse reuse : reuses) {
      long bytesBefore = open.device().bytesInUse();
      long start = System.nanoTime();
      try (ProvingKey key = opener.get();
          Prover prover = Prover.load(key, open.device(), reuse, new Timings());
          Arena arena = Arena.ofShared()) {
        setupDetails.put("key load ms", Session.millisSince(start));
        MemorySegment buffer =
            arena.allocate(key.estimateWitnessBytes() + ALIGNMENT_SLACK, Long.BYTES);
        BiConsumer<Timings, Function<SegmentAllocator, Witness>> prove =
            (timings, source) -> {
              SegmentAllocator memory = SegmentAllocator.slicingAllocator(buffer);
              prover.prove(timings.time(Phase.WITNESS, () -> source.apply(memory)), timings);
            };
        // The prover verifies each proof itself, and that is part of the time.
        Session.Runs<Timings> runs =
            session.time(
                () -> {
                  Timings timings = new Timings();
                  job.run(key, prove, timings);
                  return timings;
                },
                _ -> {});
        setupDetails.put("held bytes", (double) (open.device().bytesInUse() - bytesBefore));
        Map<String, Double> details = computePhaseMedians(runs.results());
        details.putAll(setupDetails);
        String by =
            open.backend()
                + (key.isPrepared() ? " prepared" : "")
                + (reuse == Reuse.ONCE ? " once" : "");
        session.report(runs.toRow(work, key.domainSize(), by, details));
      }
    }
  }

  private static Map<String, Double> computePhaseMedians(List<Timings> runs) {
    Map<String, Double> medians = new LinkedHashMap<>();
    for (Phase phase : runs.getFirst().asMap().keySet()) {
      medians.put(
          phase + " ms",
          Row.median(runs.stream().map(run -> run.get(phase).toNanos() / 1e6).toList()));
    }
    return medians;
  }

  private static <T> T timeStep(Map<String, Double> setupDetails, String name, Supplier<T> step) {
    long start = System.nanoTime();
    T result = step.get();
    setupDetails.put(name + " ms", Session.millisSince(start));
    return result;
  }
}
