package grotto.app;

import static grotto.app.Run.FIXTURES;
import static grotto.app.Run.MULTIPLIER;
import static grotto.app.Run.grotto;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Forgeable keys, and outputs that the next command must be able to read. */
class SafeDefaultsTest {
  private static final String ALLOW = "--allow-test-params";
  private static final Path KEY = MULTIPLIER.resolve("circuit.zkey");
  private static final Path WITNESS = MULTIPLIER.resolve("witness.wtns");

  @TempDir Path tempDirectory;

  @Test
  void aForgeableKeyProvesButNeitherVerifiesNorExports() {
    Path key = FIXTURES.resolve("forgeable-key/nophase2.zkey");
    Path vk = tempDirectory.resolve("vk.json");
    Path proof = tempDirectory.resolve("proof.json");
    Path inputs = tempDirectory.resolve("public.json");
    grotto("prove", key, key.resolveSibling("witness.wtns"), proof, inputs).succeeds();

    assertThat(grotto("export", "vk", key, vk).failsWith(2))
        .contains("nophase2.zkey", "forge", ALLOW);
    assertThat(vk).doesNotExist();
    grotto("export", "vk", key, vk, ALLOW).succeeds();
    assertThat(grotto("verify", vk, inputs, proof).failsWith(2)).contains("vk.json", "forge");
    assertThat(grotto("verify-batch", vk, proof).failsWith(2)).contains("forge");
    grotto("verify", vk, inputs, proof, ALLOW).succeeds();
    grotto("verify-batch", vk, proof, ALLOW).succeeds();
  }

  @Test
  void filecoinVerifyRejectsAForgeableKey() throws IOException {
    Path fixtures = FIXTURES.resolve("filecoin");
    Path request = fixtures.resolve("winning-2k.json");
    Path proof = fixtures.resolve("winning-2k.proof");
    Object[] verify = {"filecoin", "verify", request, proof, "--params", tempDirectory};
    String missing = grotto(verify).failsWith(2);
    Path vk = Path.of(missing.replaceAll("^grotto: (\\S+\\.vk).*", "$1"));
    byte[] key = Files.readAllBytes(fixtures.resolve("winning-2k.vk"));
    // alpha and beta in G1 and beta in G2 precede gamma; delta in G1 precedes delta.
    int g1 = Curve.BLS12_381.g1().pointBytes();
    System.arraycopy(key, 4 * g1, key, 7 * g1, 2 * g1);
    Files.write(vk, key);

    assertThat(grotto(verify).failsWith(2)).contains("forge", ALLOW);
  }

  @Test
  void exportingATestSetupKeyWarns() {
    Path key = tempDirectory.resolve("test.zkey");
    grotto("test-setup", MULTIPLIER.resolve("circuit.r1cs"), key).succeeds();
    Run export = grotto("export", "vk", key, tempDirectory.resolve("vk.json"));
    export.succeeds();
    assertThat(export.err()).contains("do not deploy");
  }

  @Test
  void verifyBatchReadsEveryNameThatProveBatchWrites() throws IOException {
    List<String> names =
        List.of("proof", "proof1", "public", "a.proof", "a.public", "a", "", "-x", "@y z", "*[{");
    Path witnesses = Files.createDirectory(tempDirectory.resolve("proof"));
    for (String name : names) {
      Files.copy(WITNESS, witnesses.resolve(name + ".wtns"));
    }
    Path out = tempDirectory.resolve("public");
    grotto("prove-batch", KEY, witnesses, "--out", out).succeeds();

    assertThat(grotto("verify-batch", MULTIPLIER.resolve("verification_key.json"), out).succeeds())
        .contains(names.size() + " valid");
  }

  @Test
  void infoReadsWhatTheFilecoinCommandsWrite() {
    Path request = tempDirectory.resolve("request.json");
    grotto("filecoin", "sample", "winning-2k", request).succeeds();
    assertThat(grotto("info", request).succeeds()).contains("JSON");
  }

  @Test
  void aCompressedKeyIsNamed() throws IOException {
    Path compressed = tempDirectory.resolve("key.zkey.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(compressed))) {
      Files.copy(KEY, out);
    }
    assertThat(
            grotto(
                    "prove",
                    compressed,
                    WITNESS,
                    tempDirectory.resolve("a"),
                    tempDirectory.resolve("b"))
                .failsWith(2))
        .contains("is gzip-compressed");
  }
}
