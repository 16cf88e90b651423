package grotto.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.VerifyInfo;
import grotto.filecoin.circuit.CircuitId;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.CompressedProofs;
import grotto.prover.format.Params;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code aggregate}, {@code verify-aggregate}, and {@code verify} of a non-interactive PoRep. A
 * small circuit with the same public inputs replaces porep-2k, which takes seconds per proof.
 */
class AggregationCommandsTest {
  private static final CircuitId POREP = FilecoinFamily.parseCircuitId("porep-2k");
  private static final int INPUT_COUNT = 39;
  private static final int NON_INTERACTIVE_SECTOR = 5;

  @TempDir private static Path directory;
  @TempDir private Path work;

  /** Writes N.json and N.proof for four interactive sectors and a non-interactive one. */
  @BeforeAll
  static void proveSectors() throws IOException {
    run("test-setup", List.of("srs", "--max-proofs", 16, "--backend", "cpu")).succeeds();
    CompiledCircuit circuit =
        CompiledCircuit.compile(
            Curve.BLS12_381,
            buildCircuit(Collections.nCopies(INPUT_COUNT, Curve.BLS12_381.fr().zero())));
    Path params = new ParameterFiles(directory).params(POREP);
    try (OpenDevice host = Backends.builder().build().openHost()) {
      TestSetup.write(circuit.shape(), KeyFormat.PARAMS, params, host.device());
      try (ProvingKey key = Params.open(params, circuit.shape());
          Prover prover = Prover.load(key, host.device(), Reuse.ONCE, new Timings())) {
        for (int sector = 1; sector <= NON_INTERACTIVE_SECTOR; sector++) {
          String value = "A" + sector + "A".repeat(41) + "=";
          Files.writeString(
              getRequest(sector),
              formatChainData(sector == NON_INTERACTIVE_SECTOR ? 15 : 5, sector, value));
          VerifyInfo info = VerifyInfo.read(getRequest(sector), UnaryOperator.identity());
          List<Proof> proofs = new ArrayList<>();
          for (int k = 0; k < info.partitionCount(); k++) {
            proofs.add(
                prover
                    .prove(circuit.witness(buildCircuit(info.derivePublicInputs(k))), new Timings())
                    .proof());
          }
          Files.write(getProof(sector), CompressedProofs.encode(proofs));
        }
      }
    }
  }

  @Test
  void anAggregateIsValidOnlyForItsSectorOrderAndVersion() {
    Path aggregate = work.resolve("aggregate");
    run("aggregate", listPairs(1, 2, 3, 4), List.of(aggregate)).succeeds();

    run("verify-aggregate", listRequests(1, 2, 3, 4), List.of(aggregate)).succeeds();
    run("verify-aggregate", listRequests(2, 1, 3, 4), List.of(aggregate)).failsWith(1);
    run("verify-aggregate", listRequests(1, 2, 3, 4), List.of(aggregate, "--snarkpack", 1))
        .failsWith(1);
  }

  @Test
  void invalidProofsAreNamedAndNothingIsWritten() {
    List<Path> pairs = listPairs(1, 2, 3, 4);
    Collections.swap(pairs, 3, 7);

    assertThat(run("aggregate", pairs, List.of(work.resolve("aggregate"))).failsWith(1))
        .endsWith(
            "%s does not prove %s; %s does not prove %s"
                .formatted(getProof(4), getRequest(2), getProof(2), getRequest(4)));
    assertThat(work).isEmptyDirectory();
  }

  @Test
  void batchesThatTheChainRejectsAreNotAggregated() {
    List<Path> output = List.of(work.resolve("aggregate"));

    assertThat(run("aggregate", listPairs(1, 2, 3), output).failsWith(2)).contains("4 to 819");
    assertThat(run("aggregate", listPairs(1, 2, 3, NON_INTERACTIVE_SECTOR), output).failsWith(2))
        .contains("sector 5 has miner 1000 and registered proof 15");
    assertThat(run("aggregate", listPairs(1, 2, 3, 4)).failsWith(2)).contains("found 8 files");
  }

  @Test
  void aNonInteractivePorepIsVerifiedAsAnAggregate() {
    Path aggregate = work.resolve("aggregate");
    List<Path> pair = listPairs(NON_INTERACTIVE_SECTOR);
    run("aggregate", pair, List.of(aggregate)).succeeds();

    assertThat(aggregate).hasSize(14_164);
    run("verify", List.of(pair.getFirst(), aggregate)).succeeds();
    run("verify", pair, List.of("--raw")).succeeds();
    assertThat(run("verify", pair).failsWith(2)).contains("the chain needs an aggregate");
  }

  @Test
  void aNonInteractiveSampleIsLimitedToSectorsThatCanBeSealedInMemory() {
    Run sample =
        Run.grotto("filecoin", "sample", "porep-32g", work.resolve("c1"), "--non-interactive");

    assertThat(sample.failsWith(2)).contains("only for porep-2k and porep-8m");
  }

  private static String formatChainData(int registeredProof, int sector, String base64) {
    return """
      {"kind": "porep", "registeredProof": %d, "minerId": 1000, "sectorNumber": %d,
       "commR": "%3$s", "commD": "%3$s", "ticket": "%3$s", "seed": "%3$s"}
      """
        .formatted(registeredProof, sector, base64);
  }

  private static Circuit buildCircuit(List<Element> inputs) {
    return cs -> inputs.forEach(input -> cs.enforceEqual(cs.input(input), cs.secret(input)));
  }

  private static Path getRequest(int sector) {
    return directory.resolve(sector + ".json");
  }

  private static Path getProof(int sector) {
    return directory.resolve(sector + ".proof");
  }

  private static List<Path> listRequests(Integer... sectors) {
    return List.of(sectors).stream().map(AggregationCommandsTest::getRequest).toList();
  }

  private static List<Path> listPairs(int... sectors) {
    List<Path> paths = new ArrayList<>();
    for (int sector : sectors) {
      paths.addAll(List.of(getRequest(sector), getProof(sector)));
    }
    return paths;
  }

  private static Run run(String command, List<?>... argumentLists) {
    List<Object> arguments = new ArrayList<>(List.of("filecoin", command, "--params", directory));
    Iterables.concat(argumentLists).forEach(arguments::add);
    return Run.grotto(arguments.toArray());
  }
}
