package grotto.tests.adapters;

import static grotto.tests.adapters.DamoclesTasks.readFixture;
import static grotto.tests.filecoin.FilecoinPeer.SEALED;

import grotto.tests.Launcher;
import grotto.tests.filecoin.FilecoinPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The peers' own RPC code drives both adapters, and Filecoin's library verifies every proof. */
@Tag("peers")
class AdaptersPeerIT {
  private static final List<String> CIRCUITS =
      List.of("winning-2k", "wpost-2k", "snap-2k", "porep-2k");
  private static final Path GROTTO = Launcher.DISTRIBUTION.resolve("bin/grotto");
  private static final Path PEERS = Launcher.ROOT.resolve("module-tests/peers");

  @TempDir private static Path keys;
  @TempDir private Path proofs;

  @BeforeAll
  static void createKeys() {
    for (String circuit : CIRCUITS) {
      Launcher.grotto().run("filecoin", "test-setup", circuit, "--params", keys).succeeds();
    }
  }

  @Test
  void lotusGetsAllFourKindsAcrossAMinerRestart() {
    Launcher.program("go", "run", ".", SEALED, proofs, GROTTO, "lotus-worker")
        .in(PEERS.resolve("lotus"))
        .with("GROTTO_SRS_PARAM_CACHE", keys)
        .run("--allow-test-params", "-l=127.0.0.1:0", "--sealing", "--windowpost", "--winningpost")
        .succeeds();
    CIRCUITS.forEach(this::assertUpstreamAccepts);
  }

  @Test
  void damoclessProducerGetsBothKinds() throws IOException {
    runProducer("c2", "porep-2k", DamoclesTasks.formatCommitTask(readFixture("porep-2k")));
    runProducer("snap_prove", "snap-2k", DamoclesTasks.formatUpdateTask(readFixture("snap-2k")));
  }

  private void runProducer(String stage, String circuit, String task) throws IOException {
    Path taskFile = Files.writeString(proofs.resolve("task.json"), task);
    Path proof = proofs.resolve(circuit + ".proof");
    Launcher.program("cargo", "run", "--locked", "--", stage, taskFile, proof)
        .in(PEERS.resolve("damocles"))
        .run(GROTTO, "damocles-processor", stage, "--params", keys, "--allow-test-params")
        .succeeds();
    assertUpstreamAccepts(circuit);
  }

  private void assertUpstreamAccepts(String circuit) {
    Path proof = proofs.resolve(circuit + ".proof");
    FilecoinPeer.run("verify", SEALED.resolve(circuit + ".json"), proof, "--params", keys)
        .succeeds();
  }
}
