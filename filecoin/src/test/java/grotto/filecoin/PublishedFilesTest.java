package grotto.filecoin;

import static grotto.filecoin.ProofRequest.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Agreement with the files that the Filecoin project publishes. */
class PublishedFilesTest {
  private static final Path SHARED =
      Path.of(System.getProperty("grotto.shared"), "fixtures/filecoin");

  @Test
  @Tag("shared")
  void namesAndDigestsAreThoseOfTheManifest() {
    JsonNode manifest = SealedFixtures.JSON.readTree(SHARED.resolve("parameters.json"));
    ParameterFiles files = new ParameterFiles(Path.of(""));

    for (CircuitId id : CircuitId.all()) {
      for (PublishedFile file : List.of(PublishedFile.params(id), PublishedFile.verifyingKey(id))) {
        assertThat(file.digest()).isEqualTo(manifest.at("/" + file.name() + "/digest").asString());
        assertThat(file.cid()).isEqualTo(manifest.at("/" + file.name() + "/cid").asString());
      }
      assertThat(ParameterFiles.circuitOf(files.verifyingKey(id))).contains(id);
    }
  }

  @Test
  @Tag("shared")
  void aRealSectorOf32GibFillsAPartition() throws IOException {
    List<ByteBuffer> sector =
        List.of(ByteBuffer.wrap(Files.readAllBytes(SHARED.resolve("post.vproof"))));
    ByteBuffer zeros = ByteBuffer.allocate(32);
    FilecoinStatement statement =
        FilecoinStatement.of(
            new ProofRequest(
                ProofKind.WINDOW_POST, 0, 8, NONE, sector, 0, 1000, zeros, 0, NONE, NONE, NONE));

    assertThat(statement.circuit()).isEqualTo("wpost-32g");
    assertThat(statement.publicInputs(0)).hasSize(25_839);
  }

  @Test
  void aKeysDigestCoversTheVerifyingKeyAndNoMore(@TempDir Path tempDirectory) throws IOException {
    byte[] key = SealedFixtures.file("wpost-2k.vk");
    Path params = tempDirectory.resolve("key.params");
    Files.write(params, ByteBuffer.allocate(key.length + 100).put(key).array());

    assertThat(PublishedDigests.digestOfVerifyingKey(params))
        .isEqualTo("3960898c965a2d5a1e350b35dda1b0eb");
    assertThat(PublishedDigests.digest(params, _ -> {}))
        .isNotEqualTo("3960898c965a2d5a1e350b35dda1b0eb");
    assertThat(PublishedDigests.productionCircuit(params)).isEmpty();
  }
}
