package grotto.filecoin;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.LOWER_UNDERSCORE;
import static grotto.filecoin.SealedFixtures.readUpstreamInputs;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.family.CircuitFamily;
import grotto.api.family.Statement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;

/** Real requests, in every form that users have them, give upstream's public inputs. */
class SealedRequestsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "porep-2k",
        "porep-2k-v1",
        "porep-2k-synthetic",
        "snap-2k",
        "winning-2k",
        "wpost-2k",
        "wpost-2k-second",
        "wpost-2k-v1",
        "wpost-2k-v1-second"
      })
  void publicInputsEqualUpstreams(String name) {
    ProofRequest request = SealedFixtures.request(name);

    assertThat(SealedFixtures.inputs(request)).isEqualTo(readUpstreamInputs(name));
    assertThat(ProofRequest.read(request.toJson())).isEqualTo(request);
    assertThat(CircuitDetector.detect(ByteBuffer.wrap(SealedFixtures.file(name + ".json"))))
        .contains(FilecoinStatement.decode(request).circuitId());
  }

  @Test
  void commitOutputMayBeWrappedOrBareInAnyKeyOrderAndEncoding() {
    JsonMapper sorting =
        JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();
    String pretty =
        sorting
            .writerWithDefaultPrettyPrinter()
            .writeValueAsString(sorting.readTree(SealedFixtures.bareC1()));
    List<byte[]> forms =
        List.of(
            SealedFixtures.wrappedC1(),
            SealedFixtures.bareC1(),
            sorting.writeValueAsBytes(sorting.readTree(SealedFixtures.wrappedC1())),
            ("\uFEFF" + pretty.replace("\n", "\r\n")).getBytes(UTF_8),
            pretty.getBytes(UTF_16));

    for (byte[] form : forms) {
      ProofRequest request = ProofRequest.read(form);
      assertThat(CircuitDetector.detect(ByteBuffer.wrap(form)))
          .contains(FilecoinFamily.parseCircuitId("porep-2k"));
      assertThat(SealedFixtures.inputs(request)).isEqualTo(readUpstreamInputs("porep-2k"));
      assertThat(SealedFixtures.inputs(request.withSector(1000, 1)))
          .isEqualTo(readUpstreamInputs("porep-2k"));
    }
  }

  @Test
  void theCircuitIsDetectedWithoutReadingTheOpenings(@TempDir Path tempDirectory)
      throws IOException {
    byte[] json = SealedFixtures.request("wpost-2k").toJson();
    Path file = Files.write(tempDirectory.resolve("request"), Arrays.copyOf(json, 1000));

    assertThat(ProofRequest.detectCircuit(file))
        .contains(FilecoinFamily.parseCircuitId("wpost-2k"));
    assertThat(ProofRequest.detectCircuit(Files.writeString(file, "{"))).isEmpty();
  }

  @Test
  void theWrapperSuppliesTheSectorNumber() {
    ProofRequest request = ProofRequest.read(SealedFixtures.wrappedC1()).withSector(1000, 0);

    assertThat(SealedFixtures.inputs(request)).isEqualTo(readUpstreamInputs("porep-2k"));
  }

  @Test
  void protobufsOtherSpellingsAreAccepted() {
    ProofRequest request =
        SealedFixtures.edited(
            "wpost-2k-v1-second",
            json -> {
              json.put("proofKind", 3).put("registeredProof", 5).put("requestId", "wdpost-1000");
              json.put("priority", "HIGH").remove("sectorSize");
              for (String key : List.copyOf(json.propertyNames())) {
                json.set(LOWER_CAMEL.to(LOWER_UNDERSCORE, key), json.remove(key));
              }
            });

    assertThat(SealedFixtures.inputs(request)).isEqualTo(readUpstreamInputs("wpost-2k-v1-second"));
  }

  @Test
  void sectorsTakeTheChainsOrder() {
    ProofRequest reversed =
        SealedFixtures.edited(
            "wpost-2k",
            json -> {
              ArrayNode proofs = json.withArray("vanillaProofs");
              JsonNode first = proofs.remove(0);
              proofs.add(first);
            });

    assertThat(SealedFixtures.inputs(reversed)).isEqualTo(readUpstreamInputs("wpost-2k"));
  }

  @Test
  void theFamilyReadsARequestAndNamesItsKey() {
    CircuitFamily family = new FilecoinFamily();
    Statement statement = family.read(SealedFixtures.file("snap-2k.json"));

    assertThat(family.listCircuits()).hasSize(20).contains(statement.circuit());
    assertThat(family.keyName(statement.circuit()))
        .isEqualTo(
            "v28-empty-sector-update-merkletree-poseidon_hasher-8-0-0-"
                + "fb9e095bebdd77511c0269b967b4d87ba8b8a525edaa0e165de23ba454510194.params");
  }
}
