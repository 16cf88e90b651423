package grotto.app;

import static grotto.app.Run.FIXTURES;
import static grotto.app.Run.grotto;
import static grotto.app.Run.tool;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code export witness} and {@code export solidity}, under snarkjs's names. */
class ExportTest {
  private static final Path CIRCUIT = FIXTURES.resolve("circom/domain-above-bn254");

  @TempDir Path tempDirectory;

  @Test
  @Tag("snarkjs")
  void aWitnessIsExportedAsSnarkjsDoesAndIsPrivate() throws IOException {
    Path witness = CIRCUIT.resolve("witness.wtns");
    Path actual = tempDirectory.resolve("actual.json");

    tool(tempDirectory, "snarkjs", "wej", witness, "expected.json").succeeds();
    grotto("wtns", "export", "json", witness, actual).succeeds();
    assertThat(actual).hasSameBinaryContentAs(tempDirectory.resolve("expected.json"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(actual)))
        .isEqualTo("rw-------");
  }

  @Test
  void aVerifierForATestKeyNeedsTheFlag() {
    Path testKey = tempDirectory.resolve("test.zkey");
    Path contract = tempDirectory.resolve("verifier.sol");
    grotto("test-setup", CIRCUIT.resolve("circuit.r1cs"), testKey).succeeds();

    assertThat(grotto("zkey", "export", "solidityverifier", testKey, contract).failsWith(2))
        .contains("test.zkey", "--allow-test-params");
    assertThat(contract).doesNotExist();
    grotto("zkesv", testKey, contract, "--allow-test-params").succeeds();
    grotto("zkesv", CIRCUIT.resolve("circuit.zkey"), contract).succeeds();
    assertThat(contract).content().contains("contract Groth16Verifier");
  }
}
