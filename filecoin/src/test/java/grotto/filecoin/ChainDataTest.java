package grotto.filecoin;

import static grotto.filecoin.SealedFixtures.JSON;
import static grotto.filecoin.SealedFixtures.formatInputs;
import static grotto.filecoin.SealedFixtures.readUpstreamInputs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import grotto.api.BadInputException;
import grotto.filecoin.chain.CommitmentCid;
import grotto.filecoin.vanilla.SectorProof;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Chain data alone gives the public inputs that upstream derives for really sealed sectors. */
class ChainDataTest {
  /** The comm_d of a 2 KiB sector of zeros, which every Filecoin implementation tabulates. */
  private static final String ZERO_SECTOR_CID =
      "baga6ea4seaqpy7usqklokfx2vxuynmupslkeutzexe2uqurdg5vhtebhxqmpqmy";

  @Test
  void aSeal() {
    assertInputs(buildSealData(), "porep-2k");
  }

  @Test
  void anUpdate() {
    ObjectNode request = (ObjectNode) JSON.readTree(SealedFixtures.file("snap-2k.json"));

    assertInputs(
        request.retain("registeredProof", "commROld", "commRNew", "commDNew").put("kind", "snap"),
        "snap-2k");
  }

  @Test
  void aWinningPost() {
    assertInputs(buildPostData("winning", "winning-2k"), "winning-2k");
  }

  @ParameterizedTest
  @ValueSource(strings = {"wpost-2k", "wpost-2k-v1"})
  void aWindowPostOfTwoPartitionsWithUnsortedAndRepeatedSectors(String name) {
    assertInputs(buildPostData("wpost", name + "-second", name, name), name, name + "-second");
  }

  @Test
  void commitmentsMayBeCids() {
    assertThat(HexFormat.of().formatHex(CommitmentCid.UNSEALED.decode(ZERO_SECTOR_CID)))
        .isEqualTo("fc7e928296e516faade986b28f92d44a4f24b935485223376a799027bc18f833");
    assertInputs(
        buildSealData()
            .put("commR", "bagboea4b5abcakneitjenjatey7uz2ovckmp74ct357e2s66e4qs2ytqlshweoti"),
        "porep-2k");
  }

  @ParameterizedTest
  @CsvSource({
    "commR, " + ZERO_SECTOR_CID + ", commR: expected a sealed CID",
    "commD, AAAA, comm_d has 3 bytes",
    "commD, '!', commD: is not valid base64",
    "ticket, AAAA, ticket has 3 bytes",
    "kind, seal, kind must be porep",
    "miner, 1000, unknown key",
    "sectorNumber, -1, exceeds the chain's limit"
  })
  void invalidValuesAreNamed(String key, String value, String message) {
    assertRejected(buildSealData().put(key, value), message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"registeredProof", "minerId", "sectorNumber", "commR", "ticket", "seed"})
  void noKeyHasADefault(String key) {
    assertRejected(buildSealData().without(key), key + " is missing");
  }

  @Test
  void chainDataCannotBeProved() {
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> ProofRequest.read(JSON.writeValueAsBytes(buildSealData())))
        .withMessageContaining("proving needs the openings");
  }

  private static ObjectNode buildSealData() {
    JsonNode c1 = JSON.readTree(SealedFixtures.bareC1());
    return JSON.createObjectNode()
        .put("kind", "porep")
        .put("registeredProof", 5)
        .put("minerId", 1000)
        .put("sectorNumber", 1)
        .put("commR", JSON.treeToValue(c1.get("comm_r"), byte[].class))
        .put("commD", JSON.treeToValue(c1.get("comm_d"), byte[].class))
        .put("ticket", JSON.treeToValue(c1.get("ticket"), byte[].class))
        .put("seed", JSON.treeToValue(c1.get("seed"), byte[].class));
  }

  private static ObjectNode buildPostData(String kind, String... names) {
    ObjectNode data = (ObjectNode) JSON.readTree(SealedFixtures.file(names[0] + ".json"));
    data.retain("registeredProof", "randomness").put("kind", kind);
    for (String name : names) {
      for (ByteBuffer bytes : SealedFixtures.request(name).vanillaProofs()) {
        SectorProof.Encoded sector = SectorProof.Encoded.of(bytes);
        data.withArray("sectors")
            .addObject()
            .put("sectorNumber", sector.number())
            .put("commR", sector.readCommR());
      }
    }
    return data;
  }

  private static VerifyInfo parse(ObjectNode data) {
    return ChainDataJson.read(ByteBuffer.wrap(JSON.writeValueAsBytes(data)));
  }

  private static void assertInputs(ObjectNode data, String... partitionNames) {
    VerifyInfo info = parse(data);
    assertThat(info.partitionCount()).isEqualTo(partitionNames.length);
    for (int i = 0; i < partitionNames.length; i++) {
      assertThat(formatInputs(info.derivePublicInputs(i)))
          .isEqualTo(readUpstreamInputs(partitionNames[i]));
    }
  }

  private static void assertRejected(ObjectNode data, String message) {
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> parse(data))
        .withMessageContaining(message);
  }
}
