package grotto.prover.groth16;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.backend.Device;
import grotto.api.backend.Reuse;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.ProofRequest;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.CompressedProofs;
import grotto.prover.format.Params;
import grotto.prover.setup.KeyPreparation;
import grotto.tests.Launcher;
import grotto.tests.filecoin.FilecoinPeer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With upstream's parameters and r₁ = 1, a proof equals bellperson's for r = 0 and s = r₂. */
@Tag("peers")
class FixedBlindingPeerIT {
  /** Upstream's setup of PoRep takes half an hour of one core, so its files are kept. */
  private static final Path PARAMS =
      Path.of(
          System.getProperty(
              "grotto.peer.params",
              Launcher.ROOT.resolve("module-tests/peers/filecoin/target/params").toString()));

  @TempDir private Path work;

  @ParameterizedTest
  @ValueSource(strings = {"wpost-2k", "winning-2k"})
  void post(String circuit) throws IOException {
    assertSameBytes(circuit);
  }

  @Test
  @Tag("large")
  void porep() throws IOException {
    assertSameBytes("porep-2k");
  }

  private void assertSameBytes(String circuit) throws IOException {
    Path request = FilecoinPeer.SEALED.resolve(circuit + ".json");
    Path theirs = work.resolve("proof");
    FilecoinPeer.run("setup", circuit, "--params", PARAMS).succeeds();
    FilecoinPeer.run("prove", request, theirs, "--params", PARAMS, "--blinding", 0, 13).succeeds();

    FilecoinStatement statement = FilecoinStatement.of(ProofRequest.read(request));
    Path original = new ParameterFiles(PARAMS).params(statement.circuitId());
    Path file = Files.createSymbolicLink(work.resolve("key.params"), original.toAbsolutePath());
    Shape shape = FilecoinFamily.compile(statement.circuitId()).shape();
    try (OpenDevice host = Backends.builder().build().openHost()) {
      assertThat(theirs).hasBinaryContent(prove(statement, file, shape, host.device(), false));

      KeyPreparation.write(shape, KeyFormat.PARAMS, file, host.device(), _ -> {});
      byte[] fromPreparedKey = prove(statement, file, shape, host.device(), true);
      assertThat(theirs).hasBinaryContent(fromPreparedKey);
      Path ours = Files.write(work.resolve("ours"), fromPreparedKey);
      FilecoinPeer.run("verify", request, ours, "--params", PARAMS).succeeds();
    }
  }

  private static byte[] prove(
      FilecoinStatement statement, Path file, Shape shape, Device device, boolean isPrepared) {
    Timings timings = new Timings();
    try (Arena memory = Arena.ofShared();
        ProvingKey key = Params.open(file, shape);
        Prover prover = Prover.load(key, device, Reuse.ONCE, timings)) {
      assertThat(key.isPrepared()).isEqualTo(isPrepared);
      Witness witness = statement.witness(0, key.shape(), memory);
      UnblindedProof unblinded = prover.computeMsms(List.of(witness), timings).getFirst();
      PrimeField fr = key.curve().fr();
      return CompressedProofs.encode(List.of(unblinded.assemble(fr.one(), fr.of(13))));
    }
  }
}
