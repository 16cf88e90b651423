package grotto.app.bench;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.circom.ceremony.Ceremony;
import grotto.circom.ceremony.TestPtau;
import grotto.circom.ceremony.Transcript;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.R1cs;
import grotto.prover.format.internal.InputFiles;
import grotto.synthesis.CompiledCircuit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code grotto bench ceremony}. */
@Command(
    name = "ceremony",
    description =
        "Time the steps of a phase-2 ceremony, from files to files, with a generated .ptau.",
    footer = {"%nExample:", "  grotto bench ceremony --curves bn254 --sizes 2^16 --runs 1"})
final class CeremonyBench extends Benchmark {
  private static final long MIN_SIZE = 16;

  enum CircuitKind {
    POSEIDON,
    SHA256
  }

  @Option(
      names = "--circuits",
      split = ",",
      paramLabel = "NAME",
      description = "poseidon (the default; full-width coefficients) or sha256 (small ones).")
  private List<CircuitKind> circuits = List.of(CircuitKind.POSEIDON);

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      converter = Sizes.class,
      description = "Domain sizes, which are powers of two (default: 2^14).")
  private List<Long> sizes = List.of(1L << 14);

  @Option(names = "--prepare", description = "Also time preparing the .ptau, which is far slower.")
  private boolean timesPreparation;

  @Option(names = "--keep", paramLabel = "DIR", description = "Leave the files here.")
  private @Nullable Path keep;

  @Option(
      names = "--inputs-only",
      description = "Only write the .r1cs and the .ptau to --keep, for timing whole processes.")
  private boolean inputsOnly;

  @Override
  void run(OpenDevice open) {
    if (sizes.stream().anyMatch(size -> size < MIN_SIZE || Long.bitCount(size) != 1)) {
      throw new BadInputException("--sizes must be powers of two from 16 up, not " + sizes);
    }
    if (inputsOnly && keep == null) {
      throw new BadInputException("--inputs-only needs --keep");
    }
    for (Curve curve : curves) {
      for (long size : sizes) {
        try (WorkDirectory directory = new WorkDirectory(keep)) {
          Path ptau = directory.resolve(curve + "-" + size + ".ptau");
          TestPtau.write(curve, Long.numberOfTrailingZeros(size), ptau, open.device());
          if (timesPreparation && !inputsOnly) {
            timePreparation(open, curve, size, ptau, directory.resolve("prepared.ptau"));
          }
          circuits.forEach(kind -> timeCeremony(open, kind, curve, size, ptau, directory));
        }
      }
    }
  }

  /** The generated file has the expected bases already, computed from its secrets. */
  private void timePreparation(OpenDevice open, Curve curve, long size, Path ptau, Path output) {
    Session.Runs<Path> runs =
        session.time(
            () -> {
              new Ceremony(open.device()).preparePtau(ptau, output);
              return output;
            },
            _ -> {
              if (InputFiles.withErrorContext(output, () -> Files.mismatch(output, ptau)) >= 0) {
                throw new BackendException(open + " prepared a wrong .ptau");
              }
            });
    session.report(runs.toRow("ceremony prepare " + curve, size, open.backend(), Map.of()));
  }

  private void timeCeremony(
      OpenDevice open,
      CircuitKind kind,
      Curve curve,
      long size,
      Path ptau,
      WorkDirectory directory) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    String stem = name + "-" + curve + "-" + size;
    Path r1cs = directory.resolve(stem + ".r1cs");
    Circuit circuit =
        kind == CircuitKind.POSEIDON
            ? new PoseidonChain(size)
            : Sha256Blocks.createForDomain(curve, size);
    R1cs.write(r1cs, CompiledCircuit.compile(curve, circuit).shape());
    if (inputsOnly) {
      return;
    }
    Path initialKey = directory.resolve(stem + "-initial.zkey");
    Path finalKey = directory.resolve(stem + "-final.zkey");
    Ceremony ceremony = new Ceremony(open.device());
    Map<String, Supplier<Transcript>> steps = new LinkedHashMap<>();
    steps.put("setup", () -> ceremony.setup(r1cs, ptau, initialKey));
    steps.put("contribute", () -> ceremony.contribute(initialKey, finalKey, "", ""));
    // The last step checks the two before it.
    steps.put("verify", () -> ceremony.verify(r1cs, ptau, finalKey));
    steps.forEach(
        (step, work) -> {
          String label = String.join(" ", "ceremony", step, name, curve.toString());
          session.report(session.time(work, _ -> {}).toRow(label, size, open.backend(), Map.of()));
        });
  }
}
