package grotto.prover.aggregation;

import static grotto.prover.aggregation.AggregationFixtures.BINDING;
import static grotto.prover.aggregation.AggregationFixtures.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.prover.format.CompressedProofs;
import grotto.prover.groth16.Proof;
import grotto.tests.filecoin.FilecoinPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** bellperson reads our SRS, and aggregates the same proofs to the same bytes. */
@Tag("peers")
class BellpersonPeerIT {
  @TempDir Path tempDirectory;

  @ParameterizedTest
  @ValueSource(ints = {2, 16, 1024})
  void aggregatesAreEqual(int proofCount) throws IOException {
    Path srsFile = AggregationFixtures.writeSrs(tempDirectory, proofCount);
    ProverSrs srs = ProverSrs.read(srsFile, proofCount);
    List<Proof> proofs = AggregationFixtures.createProofs(proofCount);
    Path proofFile = Files.write(tempDirectory.resolve("proofs"), CompressedProofs.encode(proofs));
    Path expected = tempDirectory.resolve("aggregate");
    for (SnarkPackVersion version : SnarkPackVersion.values()) {
      FilecoinPeer.run(
              "aggregate-raw",
              expected,
              srsFile,
              proofFile,
              HexFormat.of().formatHex(BINDING),
              "--snarkpack",
              version.name().substring(1))
          .succeeds();
      assertThat(expected)
          .hasBinaryContent(
              InnerProductProver.prove(srs, DEVICE, proofs, BINDING, version).toBytes());
    }
  }
}
