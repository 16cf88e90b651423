package grotto.filecoin;

import static grotto.filecoin.ProofRequest.NONE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.filecoin.circuit.ProofKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What the FVM, the miner actor and rust-fil-proofs mask, ignore and reject. */
class ChainRulesTest {
  private static final int COMM_R_OFFSET = 8;

  @ParameterizedTest
  @CsvSource({
    "wpost-2k, 0x40",
    "wpost-2k, 0x80",
    "wpost-2k-v1, 0xc0",
    "winning-2k, 0x40",
    "winning-2k, 0xc0"
  })
  void theTopTwoBitsOfPostRandomnessAreIgnored(String name, int bits) {
    ProofRequest request = SealedFixtures.request(name);
    request.randomness().put(31, (byte) (request.randomness().get(31) | bits));

    assertThat(SealedFixtures.inputs(request)).isEqualTo(SealedFixtures.readUpstreamInputs(name));
    assertThat(VerifyInfo.of(request).derivePublicInputs(0))
        .isEqualTo(FilecoinStatement.of(SealedFixtures.request(name)).publicInputs(0));
  }

  @Test
  void bit253OfPostRandomnessIsNotIgnored() {
    ProofRequest request = SealedFixtures.request("wpost-2k");
    request.randomness().put(31, (byte) (request.randomness().get(31) ^ 0x20));

    assertThatThrownBy(() -> FilecoinStatement.of(request))
        .hasMessageContaining("chain challenges");
  }

  @ParameterizedTest
  @ValueSource(strings = {"seed", "ticket"})
  void sealRandomnessIsNotMasked(String key) {
    ProofRequest modified =
        SealedFixtures.withC1(c1 -> c1.withArray(key).set(31, c1.get(key).get(31).asInt() ^ 0x80));

    assertThat(VerifyInfo.of(modified).derivePublicInputs(0))
        .isNotEqualTo(VerifyInfo.of(SealedFixtures.withC1(_ -> {})).derivePublicInputs(0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"comm_r", "comm_d"})
  void aZeroSealCommitmentIsRejected(String key) {
    assertRejected(SealedFixtures.withC1(c1 -> setZero(c1, key)), key + " is all zeros");
  }

  @Test
  void aZeroSeedIsNotProved() {
    assertThatThrownBy(() -> FilecoinStatement.of(SealedFixtures.withC1(c1 -> setZero(c1, "seed"))))
        .hasMessageContaining("seed is all zeros");
  }

  @Test
  void aZeroPostCommitmentIsRejected() {
    assertRejected(
        SealedFixtures.withBincode("wpost-2k", proof -> proof.put(COMM_R_OFFSET, new byte[32])),
        "sector 2: comm_r is all zeros");
  }

  @Test
  void sectorNumbersAndMinerIdsHave63Bits() {
    String limit = "9223372036854775808, which exceeds the chain's limit";
    assertRejected(
        SealedFixtures.withBincode("wpost-2k", p -> p.putLong(0, Long.MIN_VALUE)), limit);
    assertRejected(SealedFixtures.request("porep-2k").withSector(1000, Long.MIN_VALUE), limit);
    assertRejected(SealedFixtures.request("porep-2k").withSector(Long.MIN_VALUE, 1), limit);
  }

  @Test
  void repeatedSectorsDoNotCountTowardsThePartitionSize() {
    ProofRequest request =
        SealedFixtures.edited(
            "wpost-2k-v1",
            json -> json.withArray("vanillaProofs").add(json.at("/vanillaProofs/0")));

    assertThat(SealedFixtures.inputs(request))
        .isEqualTo(SealedFixtures.readUpstreamInputs("wpost-2k-v1"));
  }

  @Test
  void verificationIgnoresTheOpenings() {
    List<ProofRequest> withoutOpenings =
        List.of(
            SealedFixtures.withC1(c1 -> c1.putObject("vanilla_proofs")),
            SealedFixtures.edited("snap-2k", json -> json.remove("vanillaProofs")),
            SealedFixtures.withBincode("wpost-2k", proof -> proof.limit(COMM_R_OFFSET + 32)));

    for (ProofRequest request : withoutOpenings) {
      VerifyInfo info = VerifyInfo.of(request);
      assertThat(SealedFixtures.formatInputs(info.derivePublicInputs(0)))
          .isEqualTo(SealedFixtures.readUpstreamInputs(info.circuitId().toString()));
    }
  }

  @Test
  void verificationNeverTrustsTheReplicaIdOfACommitOutput() {
    assertThatThrownBy(() -> VerifyInfo.of(ProofRequest.read(SealedFixtures.wrappedC1())))
        .hasMessageContaining("the miner id is missing");
  }

  @RepeatedTest(5)
  void bothInvalidSectorsAreNamedInOrder() {
    ProofRequest request = SealedFixtures.request("wpost-2k");
    request.vanillaProofs().forEach(p -> p.put(COMM_R_OFFSET, (byte) ~p.get(COMM_R_OFFSET)));

    assertThatThrownBy(() -> FilecoinStatement.of(request))
        .hasMessageMatching(
            "sector 1: comm_r is not the hash[^;]*; sector 2: comm_r is not the hash[^;]*");
  }

  @Test
  void sectorsWithDifferentKindsOfErrorAreNamedTogether() {
    ProofRequest request = SealedFixtures.request("wpost-2k");
    request.vanillaProofs().getFirst().put(100, new byte[8]);
    request.vanillaProofs().getLast().limit(20);

    assertThatThrownBy(() -> FilecoinStatement.of(request))
        .hasMessageMatching("sector 1: challenge 0: the path [^;]*; sector 2: .*truncated.*");
  }

  @Test
  void everyInvalidSectorOfALargePartitionIsNamed() {
    List<ByteBuffer> proofs = new ArrayList<>();
    for (long sector = 2349; sector > 0; sector--) {
      proofs.add(ByteBuffer.allocate(40).order(LITTLE_ENDIAN).putLong(0, sector));
    }
    ByteBuffer zeros = ByteBuffer.allocate(32);
    ProofRequest request =
        new ProofRequest(
            ProofKind.WINDOW_POST, 0, 13, NONE, proofs, 0, 1000, zeros, 0, NONE, NONE, NONE);

    assertThatExceptionOfType(BadSectorsException.class)
        .isThrownBy(() -> FilecoinStatement.of(request))
        .withMessageContaining("; other invalid sectors: 9, 10, 11, ")
        .withMessageEndingWith(", 2348, 2349")
        .extracting(BadSectorsException::sectorNumbers)
        .isEqualTo(LongStream.rangeClosed(1, 2349).boxed().toList());
  }

  @RepeatedTest(5)
  void theFirstInvalidChallengeOfASealIsNamed() {
    ProofRequest request =
        SealedFixtures.withC1(
            c1 -> {
              String challenges = "/vanilla_proofs/StackedDrg2KiBV1/0";
              // The error in challenge 1 is detected sooner than the one in challenge 0.
              c1.withArray(challenges + "/0/comm_r_last_proof/data/Single/path/path/1/hashes/6")
                  .set(0, 0)
                  .set(1, 0);
              c1.withArray(challenges + "/1/comm_d_proofs/data/Single/leaf").set(0, 0).set(1, 0);
            });

    assertThatThrownBy(() -> FilecoinStatement.of(request)).hasMessageContaining("challenge 0:");
  }

  private static void assertRejected(ProofRequest request, String message) {
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> FilecoinStatement.of(request))
        .withMessageContaining(message);
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> VerifyInfo.of(request))
        .withMessageContaining(message);
  }

  private static void setZero(ObjectNode c1, String key) {
    ArrayNode bytes = c1.putArray(key);
    while (bytes.size() < 32) {
      bytes.add(0);
    }
  }
}
