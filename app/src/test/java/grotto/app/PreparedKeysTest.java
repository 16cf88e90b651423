package grotto.app;

import static grotto.app.Run.MULTIPLIER;
import static grotto.app.Run.SHARED;
import static grotto.app.Run.grotto;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PreparedKeysTest {
  private static final String PREPARED = "\"prepared\" : true";
  private static final String PLAIN = "\"prepared\" : false";

  @TempDir private Path directory;

  @Test
  void proveUsesThePreparedFileUntilItIsCorrupt() throws IOException {
    Path key = Files.copy(MULTIPLIER.resolve("circuit.zkey"), directory.resolve("circuit.zkey"));
    Path prepared = directory.resolve("circuit.zkey.prepared");
    assertThat(prove(key, MULTIPLIER.resolve("witness.wtns"))).contains(PLAIN);

    assertThat(grotto("prepare", key, MULTIPLIER.resolve("circuit.r1cs")).succeeds())
        .contains(prepared.toString());
    assertThat(prove(key, MULTIPLIER.resolve("witness.wtns"))).contains(PREPARED);
    assertThat(grotto("info", prepared).succeeds()).contains("a prepared key", "bls12-381");

    byte[] content = Files.readAllBytes(prepared);
    content[content.length - 1] ^= 1;
    Files.write(prepared, content);
    assertThat(prove(key, MULTIPLIER.resolve("witness.wtns"))).contains(PLAIN);
    assertThat(grotto("info", prepared).failsWith(2)).contains("checksum");
  }

  @Test
  void prepareRejectsAnotherCircuitAndSwappedArguments() throws IOException {
    Path key = Files.copy(MULTIPLIER.resolve("circuit.zkey"), directory.resolve("circuit.zkey"));
    Path other = MULTIPLIER.resolveSibling("multiplier-bn254").resolve("circuit.r1cs");

    assertThat(grotto("prepare", key, other).failsWith(2)).contains("another circuit");
    assertThat(grotto("prepare", other, key).failsWith(2)).contains("is a proving key");
    assertThat(directory.toFile().list()).containsOnly("circuit.zkey");
  }

  @Test
  void filecoinProveUsesThePreparedFile() {
    Path request = directory.resolve("request.json");
    grotto("filecoin", "test-setup", "winning-2k", "--params", directory, "--prepared").succeeds();
    grotto("filecoin", "sample", "winning-2k", request).succeeds();

    assertThat(
            grotto(
                    "filecoin",
                    "prove",
                    request,
                    directory.resolve("proof"),
                    "--params",
                    directory,
                    "--json")
                .succeeds())
        .contains(PREPARED);
    assertThat(grotto("filecoin", "prepare", "wpost-2k", "--params", directory).failsWith(2))
        .contains("no such file");
  }

  static Stream<Arguments> listFixtures() {
    Path compat = SHARED.resolve("thirdparty/circom-compat");
    return Stream.concat(
        Stream.of(SHARED.resolve("circom").toFile().listFiles(File::isDirectory))
            .map(
                fixture ->
                    arguments(fixture.toPath(), "circuit.zkey", "circuit.r1cs", "witness.wtns")),
        Stream.of(arguments(compat, "test.zkey", "mycircuit.r1cs", "derived.wtns")));
  }

  @Tag("shared")
  @Tag("snarkjs")
  @ParameterizedTest
  @MethodSource("listFixtures")
  void snarkjsAcceptsProofsFromPreparedKeys(
      Path fixture, String keyName, String circuitName, String witnessName) throws IOException {
    Path key = Files.copy(fixture.resolve(keyName), directory.resolve("circuit.zkey"));
    grotto("prepare", key, fixture.resolve(circuitName)).succeeds();

    assertThat(prove(key, fixture.resolve(witnessName))).contains(PREPARED);
    Path verifyingKey = fixture.resolve("verification_key.json");
    assertThat(
            Run.tool(
                    directory,
                    "snarkjs",
                    "groth16",
                    "verify",
                    verifyingKey,
                    "public.json",
                    "proof.json")
                .succeeds())
        .contains("OK!");
  }

  private String prove(Path key, Path witness) {
    Path proof = directory.resolve("proof.json");
    Path inputs = directory.resolve("public.json");
    return grotto("prove", key, witness, proof, inputs, "--json").succeeds();
  }
}
