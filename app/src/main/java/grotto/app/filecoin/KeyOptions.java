package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.app.common.TestParametersOption;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.PublishedDigests;
import grotto.filecoin.circuit.CircuitId;
import grotto.prover.aggregation.AggregateVerifier;
import grotto.prover.aggregation.VerifierSrs;
import grotto.prover.format.Params;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Mixin;

/**
 * Finds parameter files and checks their origin, as a picocli mixin. Lotus and Curio share the
 * default directory, so test parameters there are a mistake, and are rejected.
 */
final class KeyOptions {
  @Mixin private final DirectoryOption directory = new DirectoryOption();
  @Mixin private final TestParametersOption testParameters = new TestParametersOption();

  private final Set<String> testParameterNames = new TreeSet<>();

  ParameterFiles files() {
    return directory.files();
  }

  void requireProvingKey(CircuitId circuit) throws IOException {
    findKey(circuit, files().params(circuit));
  }

  Verifier loadVerifier(CircuitId circuit) throws IOException {
    Path key = findKey(circuit, files().verifyingKey(circuit), files().params(circuit));
    return testParameters.createVerifier(Params.readVerifyingKey(key), key);
  }

  AggregateVerifier loadAggregateVerifier(CircuitId circuit) throws IOException {
    VerifyingKey key = loadVerifier(circuit).key();
    return new AggregateVerifier(VerifierSrs.read(findSrs()), key, testParameters.policy());
  }

  Path findSrs() throws IOException {
    Path srs = findFile("SnarkPack", files().srs());
    if (!PublishedDigests.isProductionSrs(srs)) {
      acceptTestParameters("SnarkPack", srs);
    }
    return srs;
  }

  /** Returns whether every file found so far is the network's. */
  boolean isProduction() {
    return testParameterNames.isEmpty();
  }

  void warnOfTestParameters() {
    if (!isProduction()) {
      System.err.printf(
          "warning: these are not the network's %s parameters; the chain rejects their proofs%n",
          String.join(" and ", testParameterNames));
    }
  }

  private Path findKey(CircuitId circuit, Path... candidates) throws IOException {
    Path key = findFile(circuit.toString(), candidates);
    if (!PublishedDigests.productionCircuit(key).equals(Optional.of(circuit))) {
      acceptTestParameters(circuit.toString(), key);
    }
    return key;
  }

  private static Path findFile(String name, Path... candidates) {
    for (Path file : candidates) {
      if (Files.exists(file)) {
        return file;
      }
    }
    throw new BadInputException(
        "%s: no such file; --params names the directory with the parameters of %s"
            .formatted(candidates[0], name));
  }

  private void acceptTestParameters(String name, Path file) {
    if (directory.isDefault() && testParameters.policy() == TestParameters.REJECT) {
      throw new BadInputException(
          ("%s: is not the network's %s file, so the chain rejects its proofs; for a test, pass"
                  + " --params or --allow-test-params")
              .formatted(file, name));
    }
    testParameterNames.add(name);
  }
}
