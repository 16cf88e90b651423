package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.api.r1cs.Shape;
import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Progress;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.PublishedFile;
import grotto.filecoin.circuit.CircuitId;
import grotto.prover.aggregation.TestSrs;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Params;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.setup.TestSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "test-setup",
    description = "Make unsafe parameters for tests. The chain rejects proofs made with them.",
    footer = {
      "%nWith srs as CIRCUIT, it makes SnarkPack's reference string.",
      "%nExample:",
      "  grotto filecoin test-setup wpost-2k --params test-params"
    })
final class TestSetupCommand implements Callable<Integer> {
  /** The limit of rust-fil-proofs. */
  private static final int MAX_PROOF_COUNT = 1 << 14;

  @Mixin private final CircuitArgument circuit = new CircuitArgument();
  @Mixin private final BackendOptions options = new BackendOptions();

  @Option(
      names = "--params",
      required = true,
      paramLabel = "DIR",
      description =
          "The output directory. The files have the names of the real parameters, so use a separate one.")
  private Path directory = Path.of("");

  @Option(
      names = "--prepared",
      description = "Also write the prepared key, from the setup's secrets.")
  boolean prepared;

  @Option(
      names = "--max-proofs",
      paramLabel = "N",
      description = "For srs, the largest number of proofs in an aggregate (default: 16384).")
  private int maxProofCount = MAX_PROOF_COUNT;

  @Override
  public Integer call() throws IOException {
    Backends backends = options.backends().build();
    ParameterFiles files = new ParameterFiles(directory);
    List<Path> outputs =
        circuit.name().equals(PublishedFile.srs().label())
            ? writeSrs(files, backends)
            : writeKeys(circuit.id(), files, backends);
    outputs.forEach(System.out::println);
    System.err.println(
        "warning: these keys are unsafe and only for tests; the chain rejects their proofs");
    return ExitCodes.DONE;
  }

  private List<Path> writeSrs(ParameterFiles files, Backends backends) throws IOException {
    if (maxProofCount < 2 || maxProofCount > MAX_PROOF_COUNT) {
      throw new BadInputException(
          "--max-proofs must be from 2 to %d: %d".formatted(MAX_PROOF_COUNT, maxProofCount));
    }
    List<Path> outputs = prepareOutputs(files.srs());
    try (Progress _ = new Progress("Setting up the SRS");
        OpenDevice device = backends.open(maxProofCount)) {
      TestSrs.write(files.srs(), maxProofCount, device.device());
    }
    return outputs;
  }

  private List<Path> writeKeys(CircuitId id, ParameterFiles files, Backends backends)
      throws IOException {
    List<Path> outputs = prepareOutputs(files.params(id), files.verifyingKey(id));
    try (Progress progress = new Progress("Setting up " + id)) {
      Shape shape = FilecoinFamily.compile(id).shape();
      try (OpenDevice device = backends.open(shape.rows())) {
        if (prepared) {
          TestSetup.writeWithPreparedFile(
              shape, KeyFormat.PARAMS, files.params(id), device.device(), progress::setFraction);
        } else {
          TestSetup.write(
              shape, KeyFormat.PARAMS, files.params(id), device.device(), progress::setFraction);
        }
      }
      Params.exportVerifyingKey(files.params(id), files.verifyingKey(id));
    }
    return outputs;
  }

  private List<Path> prepareOutputs(Path... outputs) throws IOException {
    for (Path output : outputs) {
      if (Files.exists(output, LinkOption.NOFOLLOW_LINKS)) {
        throw new BadInputException(output + " exists, and test-setup never overwrites a key");
      }
    }
    DirectoryOption.create(directory);
    return List.of(outputs);
  }
}
