package grotto.tests.filecoin;

import static grotto.tests.filecoin.FilecoinPeer.SEALED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ParameterFiles;
import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grotto and Filecoin's own library accept each other's proofs of really sealed sectors. */
@Tag("peers")
class FilecoinProofsPeerIT {
  @TempDir private static Path keys;
  @TempDir private Path work;

  @Test
  void theFixturesAreWhatUpstreamMakes() throws IOException {
    FilecoinPeer.run("seal", work).succeeds();

    try (Stream<Path> files = Files.list(SEALED)) {
      assertThat(files.filter(file -> file.toString().endsWith(".json")))
          .isNotEmpty()
          .allSatisfy(
              request -> {
                assertThat(request).hasSameBinaryContentAs(work.resolve(request.getFileName()));
                assertThat(Path.of(request.toString().replaceFirst("json$", "inputs")))
                    .hasContent(FilecoinPeer.run("inputs", request).succeeds());
              });
    }
    assertThat(SEALED.resolve("seal-inputs.tsv"))
        .hasContent(FilecoinPeer.run("seal-inputs").succeeds());
  }

  @ParameterizedTest
  @ValueSource(strings = {"wpost-2k", "winning-2k", "snap-2k", "porep-2k"})
  void eachAcceptsTheOthersProofs(String circuit) {
    setUp(circuit);
    Path request = SEALED.resolve(circuit + ".json");
    Path theirs = work.resolve("theirs");

    FilecoinPeer.run("prove", request, theirs, "--params", keys).succeeds();

    grotto("verify", request, theirs, "--params", keys);
    assertUpstreamAccepts(request, prove(request));
    Path sample = work.resolve("sample.json");
    grotto("sample", circuit, sample);
    assertUpstreamAccepts(sample, prove(sample));
    assertThat(FilecoinPeer.run("verify", sample, theirs, "--params", keys).err())
        .contains("not valid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"porep-2k-v1.json", "porep-2k-synthetic.json"})
  void upstreamAcceptsEveryOtherGenerationOfSeal(String name) {
    setUp("porep-2k");

    assertUpstreamAccepts(SEALED.resolve(name), prove(SEALED.resolve(name)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"wpost-2k", "wpost-2k-v1"})
  void upstreamAcceptsAFullPartitionFollowedByAShortOne(String name) {
    setUp("wpost-2k");
    Path first = SEALED.resolve(name + ".json");
    Path second = SEALED.resolve(name + "-second.json");

    FilecoinPeer.run("verify", "--params", keys, first, prove(first), second, prove(second))
        .succeeds();
  }

  @Test
  void upstreamAcceptsAReallySealedNonInteractiveSector() {
    setUp("porep-2k");
    grotto("test-setup", "srs", "--params", keys, "--max-proofs", 16);
    FilecoinPeer.run("seal", work).succeeds();
    Path request = work.resolve("porep-2k-non-interactive.json");

    assertUpstreamAccepts(request, prove(request));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anAggregateOfSectorsEqualsUpstreams(int version) throws IOException {
    Files.copy(
        SEALED.resolve("porep-2k.vk"),
        new ParameterFiles(work).verifyingKey(FilecoinFamily.parseCircuitId("porep-2k")));
    grotto("test-setup", "srs", "--params", work, "--max-proofs", 16);
    List<Path> pair = List.of(SEALED.resolve("porep-2k.json"), SEALED.resolve("porep-2k.proof"));
    List<Object> common = new ArrayList<>(List.of("--params", work, "--snarkpack", version));
    Collections.nCopies(5, pair).forEach(common::addAll);
    Path ours = work.resolve("ours");
    Path theirs = work.resolve("theirs");

    grotto(ObjectArrays.concat("aggregate", ObjectArrays.concat(common.toArray(), ours)));
    FilecoinPeer.run(Lists.asList("aggregate", theirs, common.toArray()).toArray()).succeeds();

    assertThat(ours).hasSameBinaryContentAs(theirs);
  }

  private static void setUp(String circuit) {
    if (!Files.exists(new ParameterFiles(keys).params(FilecoinFamily.parseCircuitId(circuit)))) {
      grotto("test-setup", circuit, "--params", keys);
    }
  }

  private Path prove(Path request) {
    Path proof = work.resolve(request.getFileName() + ".proof");
    grotto("prove", request, proof, "--params", keys);
    return proof;
  }

  private static void assertUpstreamAccepts(Path request, Path proof) {
    FilecoinPeer.run("verify", request, proof, "--params", keys).succeeds();
  }

  private static void grotto(Object... arguments) {
    Launcher.grotto().run(ObjectArrays.concat("filecoin", arguments)).succeeds();
  }
}
