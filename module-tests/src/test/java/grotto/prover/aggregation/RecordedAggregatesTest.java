package grotto.prover.aggregation;

import static grotto.prover.aggregation.AggregationFixtures.BINDING;
import static grotto.prover.aggregation.AggregationFixtures.DEVICE;
import static grotto.prover.aggregation.Batch.CURVE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Aggregates that bellperson made. */
class RecordedAggregatesTest {
  /** The SHA-256 digests of bellperson's outputs in {@link BellpersonPeerIT}. */
  @ParameterizedTest
  @CsvSource({
    "2, V1, 8a061de1a7c17a597687c2960a8d66fb588dd90bbeb11eab1e94502a8ee7538f",
    "2, V2, b17340e07bd144dda0d7dbbf22b706e3ba0994c1ee8383a820ef8034a7dd8424",
    "16, V1, fbc38e1b8dfaa7b3b529624a7ed185537c28ca53fc9e3022dbf5fcb8a9d70ad6",
    "16, V2, c5897b27edf5c6c991aa6b2ab462874b89be05f99d0a483580c17e15dfce9c8e"
  })
  void aggregatesHaveBellpersonsDigests(
      int proofCount, SnarkPackVersion version, String digest, @TempDir Path tempDirectory) {
    ProverSrs srs =
        ProverSrs.read(AggregationFixtures.writeSrs(tempDirectory, proofCount), proofCount);
    byte[] aggregate =
        InnerProductProver.prove(
                srs, DEVICE, AggregationFixtures.createProofs(proofCount), BINDING, version)
            .toBytes();
    assertThat(Hashing.sha256().hashBytes(aggregate)).hasToString(digest);
  }

  @Test
  @Tag("shared")
  void sealedSectorsSatisfyTheEquationsThatNeedNoKey() throws IOException {
    List<JsonNode> records =
        Files.readAllLines(
                Launcher.SHARED.resolve("fixtures/filecoin/seal_regression_records-v18.json"))
            .stream()
            .filter(line -> line.contains("NonInteractivePoRep"))
            .map(JsonMapper.shared()::readTree)
            .toList();
    assertThat(records).hasSize(24);
    for (JsonNode record : records) {
      byte[] bytes = toBytes(record.get("proof"));
      AggregateProof aggregate = AggregateProof.decode(bytes);
      byte[] binding = Hashing.sha256().hashBytes(toBytes(record.get("comm_r"))).asBytes();
      assertThat(aggregate.toBytes()).isEqualTo(bytes);
      assertThat(checkKeylessEquations(aggregate, binding, SnarkPackVersion.V2)).isTrue();
    }
    AggregateProof first = AggregateProof.decode(toBytes(records.getFirst().get("proof")));
    assertThat(checkKeylessEquations(first, BINDING, SnarkPackVersion.V2)).isFalse();
  }

  private static boolean checkKeylessEquations(
      AggregateProof aggregate, byte[] binding, SnarkPackVersion version) {
    var equations = new PairingEquations();
    var verifier = new InnerProductVerifier(aggregate, binding, version);
    verifier.addFoldingEquations(equations);
    // Both openings are the secret times a known point, so pairing them crosswise eliminates it.
    Transcript transcript = verifier.transcript();
    Element z = transcript.computeOpeningPoint(aggregate.folded);
    Point vOpening = aggregate.openings.v1();
    Point wOpening = aggregate.openings.w1();
    Point v =
        aggregate
            .folded
            .keys()
            .v1()
            .subtract(CURVE.g2().generator().multiply(transcript.getVPolynomial().evaluate(z)))
            .add(vOpening.multiply(z));
    Point w =
        aggregate
            .folded
            .keys()
            .w1()
            .subtract(CURVE.g1().generator().multiply(transcript.getWPolynomial().evaluate(z)))
            .add(wOpening.multiply(z));
    equations.newEquation().addPairing(wOpening, v).addPairing(w.negate(), vOpening);
    return equations.allHold();
  }

  private static byte[] toBytes(JsonNode array) {
    return Bytes.toArray(array.valueStream().map(JsonNode::intValue).toList());
  }
}
