package grotto.app;

import static grotto.app.Run.SHARED;
import static grotto.app.Run.grotto;
import static grotto.app.Run.tool;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** circom's generators hold GPL code, so they are among the shared fixtures. */
@Tag("shared")
class FullProveTest {
  @TempDir Path tempDirectory;

  static Stream<Path> listCircuits() {
    return Stream.of(SHARED.resolve("circom").toFile().listFiles(File::isDirectory))
        .map(File::toPath);
  }

  @ParameterizedTest
  @MethodSource("listCircuits")
  void theWitnessEqualsThatOfSnarkjs(Path circuit) {
    Path witness = tempDirectory.resolve("witness.wtns");

    grotto("witness", circuit.resolve("circuit.wasm"), circuit.resolve("input.json"), witness)
        .succeeds();
    assertThat(witness).hasSameBinaryContentAs(circuit.resolve("witness.wtns"));
  }

  @Test
  void provesFromInput() {
    Path circuit = SHARED.resolve("circom/bits-arx-bls12-381");
    Path proof = tempDirectory.resolve("proof.json");
    Path publicInputs = tempDirectory.resolve("public.json");
    Object[] arguments = {
      "fullprove",
      circuit.resolve("input.json"),
      circuit.resolve("circuit.wasm"),
      circuit.resolve("circuit.zkey"),
      proof,
      publicInputs
    };

    grotto(arguments).succeeds();
    grotto(
            "verify",
            circuit.resolve("verification_key.json"),
            circuit.resolve("public.json"),
            proof)
        .succeeds();
    arguments[2] = SHARED.resolve("circom/multiplier-bn254/circuit.wasm");
    assertThat(grotto(arguments).failsWith(2)).contains("circuit.wasm", "fields differ");
  }

  @Test
  void aBatchProvesInputFilesAndNamesTheBadOnes() throws IOException {
    Path circuit = SHARED.resolve("circom/multiplier-bn254");
    Path inputs = Files.createDirectory(tempDirectory.resolve("inputs"));
    Path proofs = tempDirectory.resolve("proofs");
    Files.copy(circuit.resolve("input.json"), inputs.resolve("valid.json"));
    Files.writeString(inputs.resolve("invalid.json"), "{\"unknown\": 1}");

    Run run =
        grotto(
            "prove-batch",
            circuit.resolve("circuit.zkey"),
            inputs,
            "--out",
            proofs,
            "--wasm",
            circuit.resolve("circuit.wasm"));
    assertThat(run.failsWith(2)).contains("1 of 2");
    assertThat(run.out()).contains("invalid.json: 'unknown' is not an input signal");
    assertThat(proofs.resolve("valid.public.json"))
        .hasSameBinaryContentAs(circuit.resolve("public.json"));
    grotto("verify-batch", circuit.resolve("verification_key.json"), proofs).succeeds();
  }

  @Test
  @Tag("snarkjs")
  void aKeyForAnotherBuildOfTheCircuitIsNamedAsALikelyCause() throws IOException {
    String source =
        "template T() { signal input a, b; signal output c <== a * b + %d; } component main = T();";
    Files.writeString(tempDirectory.resolve("old.circom"), source.formatted(1));
    Files.writeString(tempDirectory.resolve("new.circom"), source.formatted(2));
    Path input = Files.writeString(tempDirectory.resolve("input.json"), "{\"a\": 3, \"b\": 5}");
    Path key = tempDirectory.resolve("old.zkey");
    tool(tempDirectory, "circom2", "old.circom", "--r1cs").succeeds();
    tool(tempDirectory, "circom2", "new.circom", "--wasm").succeeds();
    grotto("test-setup", tempDirectory.resolve("old.r1cs"), key).succeeds();

    Run run =
        grotto(
            "fullprove",
            input,
            tempDirectory.resolve("new_js/new.wasm"),
            key,
            tempDirectory.resolve("proof.json"),
            tempDirectory.resolve("public.json"));
    assertThat(run.failsWith(1)).contains("old.zkey", "another build of the circuit");
  }
}
