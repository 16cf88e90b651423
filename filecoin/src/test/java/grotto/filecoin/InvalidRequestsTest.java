package grotto.filecoin;

import static grotto.filecoin.SealedFixtures.edited;
import static grotto.filecoin.SealedFixtures.withBincode;
import static grotto.filecoin.SealedFixtures.withC1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;

/**
 * A request that cannot be proved is rejected with a message that names the location and the cause.
 */
class InvalidRequestsTest {
  private static final String SECOND_CHALLENGE = "/vanilla_proofs/StackedDrg2KiBV1/0/1";

  // Offsets in a 2 KiB sector's PoSt proof.
  private static final int COMM_R = 8;
  private static final int OPENING_COUNT = 48;
  private static final int FIRST_TAG = 56;
  private static final int FIRST_LEAF = FIRST_TAG + 4 + 32;
  private static final int FIRST_LEVEL_COUNT = FIRST_LEAF + 32;
  private static final int FIRST_POSITION = FIRST_LEVEL_COUNT + 16 + 7 * 32;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /comm_d_proofs/data/Single/leaf | the data path does not hash
          /comm_r_last_proof/data/Single/path/path/1/hashes/6 | the replica path does not hash
          /replica_column_proofs/exp_parents/2/column/rows/1 | the column of parent 8 does not hash
          /replica_column_proofs/c_x/inclusion_proof/data/Single/path/path/0/hashes/0 | the column of the node's labels
          """)
  void porepOpenings(String node, String problem) {
    assertRejected(
        () -> withC1(c1 -> flip(c1.withArray(SECOND_CHALLENGE + node))),
        "sector 1: challenge 1: " + problem);
  }

  @Test
  void porepCommitments() {
    assertRejected(() -> withC1(c1 -> flip(c1.withArray("seed"))), "but the chain challenges node");
    assertRejected(
        () -> withC1(c1 -> flip(c1.withArray("comm_r"))), "sector 1: comm_r is not the hash");
    assertRejected(() -> withC1(c1 -> flip(c1.withArray("ticket"))), "sector 1: replica_id is not");
    assertRejected(
        () -> SealedFixtures.request("porep-2k").withSector(1001, 1), "replica_id is not derived");
    assertRejected(
        () -> SealedFixtures.request("porep-2k").withSector(1000, 2), "sector 2: replica_id");
  }

  @Test
  void porepForm() {
    String path = SECOND_CHALLENGE + "/comm_d_proofs/data/Single/path/path";
    assertRejected(
        () -> withC1(c1 -> c1.withArray(path).remove(0)),
        "challenge 1: a path has 5 levels, where a sector of this size has 6");
    assertRejected(
        () -> withC1(c1 -> c1.withArray("comm_d").set(31, 255)),
        "a node is not below the field's modulus, at comm_d");
    assertRejected(() -> withC1(c1 -> c1.withArray("seed").set(0, 256)), "from 0 to 255, at seed");
    assertRejected(() -> withC1(c1 -> c1.withArray("seed").add(0)), "32 numbers");
    assertRejected(() -> withC1(c1 -> c1.remove("ticket")), "a value is missing, at ticket");
    assertRejected(
        () -> withC1(c1 -> c1.withArray("/vanilla_proofs/StackedDrg2KiBV1/0").remove(0)),
        "expected 2 challenges in a partition, found 1");
    assertRejected(
        () -> withC1(c1 -> c1.put("registered_proof", "V9")), "not the name of a seal proof");
    assertRejected(
        () -> withC1(c1 -> c1.put("registered_proof", "StackedDrg32GiBV1_1")),
        "expected 10 partitions, found 1");
  }

  @Test
  void aNonInteractivePorepHasMorePartitions() {
    String name = "StackedDrg2KiBV1_2_Feat_NonInteractivePoRep";
    assertRejected(
        () -> withC1(c1 -> c1.put("registered_proof", name)), "expected 13 partitions, found 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          porep-2k   | registeredProof | 8       | is for registered proof 8, but its C1 output is for 5
          porep-2k   | sectorSize      | 8388608 | the sector size is 8388608, but
          porep-2k   | vanillaProof    | ''      | needs a vanilla_proof
          porep-2k   | minerID         | 1       | unknown key
          wpost-2k   | registeredProof | 0       | registered proof 0 is not one of those for wpost, which are 5 to 14
          wpost-2k   | registeredProof | -1      | registered proof 18446744073709551615 is not
          wpost-2k   | registeredProof | 5       | sector 2: challenge
          wpost-2k   | randomness      | AAAA    | randomness has 3 bytes, expected 32
          wpost-2k   | randomness      | !       | at randomness
          wpost-2k   | proofKind       | WINDOW  | proofKind must be one of
          wpost-2k-v1-second | partitionIndex | 0 | sector 3: challenge
          winning-2k | registeredProof | 10      | which are 0 to 4
          snap-2k    | commDNew        | ''      | comm_d_new has 0 bytes
          snap-2k    | commRNew        | AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA= | sector 1: partition 0: comm_r_new is not the hash
          """)
  void requestFields(String name, String key, String value, String problem) {
    assertRejected(() -> edited(name, json -> json.put(key, value)), problem);
  }

  @Test
  void errorsInsideTheWrapper() {
    assertRejected(() -> wrapOutput("\"eyJh!\""), "Phase1Out is not a string of valid base64");
    assertRejected(() -> wrapOutput("7"), "Phase1Out is not a string of valid base64");
    assertRejected(() -> wrapOutput("\"eyJhIjo=\""), "truncated");
    // The parser fails at the first byte, while the decoder has more than a pipe's capacity left.
    assertRejected(() -> wrapOutput("\"W10g" + "ICAg".repeat(1 << 18) + "\""), "wrong type");
  }

  private static ProofRequest wrapOutput(String value) {
    return ProofRequest.read(
        ("{\"SectorNum\":1,\"Phase1Out\":" + value + ",\"SectorSize\":2048}").getBytes(UTF_8));
  }

  @Test
  void postProofs() {
    assertPostRejected(
        proof -> flip(proof, FIRST_LEAF), "sector 2: challenge 0: the path does not hash");
    assertPostRejected(proof -> flip(proof, COMM_R), "sector 2: comm_r is not the hash");
    assertPostRejected(
        proof -> proof.put(FIRST_LEAF + 31, (byte) -1), "not below the field's modulus");
    assertPostRejected(
        proof -> proof.putInt(FIRST_TAG, 3), "sector 2: a Merkle proof has the unknown tag 3");
    assertPostRejected(proof -> proof.putLong(FIRST_POSITION, 8), "has position 8 and 7 siblings");
    assertPostRejected(
        proof -> proof.limit(proof.limit() - 1), "sector 2: the encoding is truncated");
    assertPostRejected(proof -> proof.putLong(0, 1), "sector 1 has two different comm_r");
    for (int count : List.of(OPENING_COUNT, FIRST_LEVEL_COUNT)) {
      assertPostRejected(
          proof -> proof.putLong(count, 1L << 60), "1152921504606846976 items cannot fit");
    }
  }

  @Test
  void postSectorCounts() {
    assertRejected(
        () -> edited("wpost-2k", json -> json.putArray("vanillaProofs")), "needs vanilla_pro");
    assertRejected(
        () -> edited("wpost-2k", json -> json.withArray("vanillaProofs").add("AwAAAAAAAAA=")),
        "the request has 3 sectors, but wpost-2k takes at most 2");
    assertRejected(
        () -> edited("winning-2k", json -> json.put("sectorSize", 0).put("registeredProof", 1)),
        "a path has 2 levels, where a sector of this size has 6");
  }

  @Test
  void snapProofs() {
    int firstApexLeaf = 32 + 8;
    assertRejected(
        () -> withBincode("snap-2k", proof -> flip(proof, firstApexLeaf)),
        "sector 1: partition 0: the apex leaves do not hash to comm_d_new");
    assertRejected(
        () -> withBincode("snap-2k", proof -> flip(proof, proof.limit() - 8 - 32)),
        "sector 1: partition 0: challenge 9: the new replica's path does not hash");
  }

  @Test
  void filesThatAreNotRequests() {
    byte[] whole = SealedFixtures.file("porep-2k.json");
    assertRejected(() -> ProofRequest.read(Arrays.copyOf(whole, whole.length / 2)), "truncated");
    assertRejected(
        () -> ProofRequest.read(Arrays.copyOf(SealedFixtures.bareC1(), 9999)), "truncated");
    assertRejected(() -> ProofRequest.read(new byte[0]), "expected a JSON object");
    assertRejected(() -> ProofRequest.read("{}".getBytes(UTF_8)), "it has no proofKind");
  }

  @Test
  void anOversizedFileIsRejectedUnread(@TempDir Path tempDirectory) throws IOException {
    Path file = tempDirectory.resolve("sector");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(32L << 30);
    }
    assertThatThrownBy(() -> ProofRequest.read(file)).hasMessageContaining("limit of 1024 MiB");
  }

  /** Corruption of bytes that the circuit does not read may pass; no other exception is allowed. */
  @ParameterizedTest
  @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k"})
  void randomCorruptionIsRejectedOrIgnored(String name) {
    Random random = new Random(1);
    ProofRequest request =
        name.startsWith("porep") ? withC1(_ -> {}) : SealedFixtures.request(name);
    ByteBuffer bytes =
        name.startsWith("porep") ? request.vanillaProof() : request.vanillaProofs().getFirst();
    for (int i = 0; i < 200; i++) {
      int at = random.nextInt(bytes.limit());
      byte original = bytes.get(at);
      bytes.put(at, (byte) random.nextInt());
      try {
        FilecoinStatement.of(request);
      } catch (RuntimeException e) {
        assertThat(e).isInstanceOf(BadInputException.class);
      }
      bytes.put(at, original);
    }
  }

  private static void assertPostRejected(Consumer<ByteBuffer> edit, String problem) {
    assertRejected(() -> withBincode("wpost-2k", edit), problem);
  }

  private static void assertRejected(Supplier<ProofRequest> request, String problem) {
    assertThatThrownBy(() -> FilecoinStatement.of(request.get()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(problem);
  }

  private static void flip(ArrayNode bytes) {
    bytes.set(0, bytes.get(0).asInt() ^ 1);
  }

  private static void flip(ByteBuffer bytes, int at) {
    bytes.put(at, (byte) (bytes.get(at) ^ 1));
  }
}
