package grotto.app;

import static grotto.app.Run.MULTIPLIER;
import static grotto.app.Run.grotto;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import grotto.circom.ceremony.TestPtau;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ceremony commands, under snarkjs's names. */
class CeremonyCommandsTest {
  private static final Path R1CS = MULTIPLIER.resolve("circuit.r1cs");
  private static final String FORGERY_WARNING = "Anyone can forge proofs";

  @TempDir Path directory;
  private Path ptau;
  private Path initialKey;
  private Path key;

  @BeforeEach
  void runSetup() {
    Path unprepared = directory.resolve("1.ptau");
    ptau = directory.resolve("final.ptau");
    initialKey = directory.resolve("0.zkey");
    key = directory.resolve("1.zkey");
    try (OpenDevice open = Backends.builder().build().openHost()) {
      TestPtau.write(Curve.BLS12_381, 2, unprepared, open.device());
    }
    grotto("powersoftau", "prepare", "phase2", unprepared, ptau).succeeds();
    assertThat(grotto("groth16", "setup", R1CS, ptau, initialKey).succeeds())
        .contains("Circuit hash", FORGERY_WARNING);
  }

  @Test
  void everyVerificationCommandListsTheContributions() throws IOException {
    Path finalKey = directory.resolve("final.zkey");
    Run contribution =
        grotto("zkey", "contribute", initialKey, key, "-name=a\033[2J", "-e=my entropy", "-v");
    grotto("zkb", key, finalKey, "0xAB01", 10, "-n=last").succeeds();

    assertThat(contribution.toString() + Files.readString(key, ISO_8859_1))
        .doesNotContain("my entropy");
    String report = grotto("zkey", "verify", R1CS, ptau, finalKey).succeeds();
    assertThat(report)
        .startsWith(contribution.succeeds())
        .contains("Contribution 1 (a [2J)", "Contribution 2 (last)", "beacon ab01, 2^10")
        .doesNotContain(FORGERY_WARNING);
    assertThat(grotto("zkey", "verify", "r1cs", R1CS, ptau, finalKey).succeeds()).isEqualTo(report);
    assertThat(grotto("zkey", "verify", "init", initialKey, ptau, finalKey).succeeds())
        .isEqualTo(report);
  }

  @Test
  void aKeyFromAnotherCeremonyExitsWithOne() {
    assertThat(grotto("zkv", R1CS, ptau, MULTIPLIER.resolve("circuit.zkey")).failsWith(1))
        .contains("section 2 (header)");
  }

  @Test
  void misorderedArgumentsOverwriteNothing() throws IOException {
    grotto("zkc", initialKey, key, "-e=x").succeeds();
    byte[] before = Files.readAllBytes(key);

    assertThat(grotto("g16s", R1CS, ptau, key).failsWith(2)).contains("contributions");
    assertThat(grotto("zkc", key, key, "-e=x").failsWith(2)).contains("named twice");
    assertThat(grotto("pt2", ptau, key).failsWith(2)).contains("would be overwritten");
    assertThat(key).hasBinaryContent(before);
  }
}
