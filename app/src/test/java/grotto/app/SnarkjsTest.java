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
import org.junit.jupiter.params.provider.ValueSource;

/** Each tool accepts the other's proofs, for our circuits and for other projects' keys. */
@Tag("shared")
@Tag("snarkjs")
class SnarkjsTest {
  private static final Path OTHERS = SHARED.resolve("thirdparty");

  @TempDir Path tempDirectory;

  /** A key and a witness, and the verifying key, inputs and proof that snarkjs made from them. */
  record Case(Path key, Path witness, Path verifyingKey, Path publicInputs, Path proof) {
    static Case in(Path directory, String key, String witness, String verifyingKey, String prefix) {
      return new Case(
          directory.resolve(key),
          directory.resolve(witness),
          directory.resolve(verifyingKey),
          directory.resolve(prefix + "public.json"),
          directory.resolve(prefix + "proof.json"));
    }

    @Override
    public String toString() {
      return SHARED.relativize(key).toString();
    }
  }

  static Stream<Case> cases() {
    String vk = "verification_key.json";
    Stream<Case> circuits =
        Stream.of(SHARED.resolve("circom").toFile().listFiles(File::isDirectory))
            .map(directory -> Case.in(directory.toPath(), "circuit.zkey", "witness.wtns", vk, ""));
    return Stream.concat(
        circuits,
        Stream.of(
            Case.in(OTHERS.resolve("circom-compat"), "test.zkey", "derived.wtns", vk, "derived."),
            Case.in(
                OTHERS.resolve("rapidsnark"), "circuit_final.zkey", "witness.wtns", vk, "derived."),
            mopro("multiplier2"),
            mopro("multiplier2_bls")));
  }

  private static Case mopro(String name) {
    String prefix = name + ".derived.";
    return Case.in(
        OTHERS.resolve("mopro"), name + "_final.zkey", prefix + "wtns", prefix + "vk.json", prefix);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void snarkjsAcceptsTheProofOfCpu(Case each) throws IOException {
    proveForSnarkjs(each, "cpu");
  }

  @Tag("opencl")
  @ParameterizedTest
  @MethodSource("cases")
  void snarkjsAcceptsTheProofOfOpencl(Case each) throws IOException {
    proveForSnarkjs(each, "opencl");
  }

  @Tag("gpu")
  @ParameterizedTest
  @MethodSource("cases")
  void snarkjsAcceptsTheProofOfCuda(Case each) throws IOException {
    proveForSnarkjs(each, "cuda");
  }

  private void proveForSnarkjs(Case each, String backend) throws IOException {
    Path proof = tempDirectory.resolve("proof.json");
    Path inputs = tempDirectory.resolve("public.json");

    assertThat(
            grotto("prove", each.key, each.witness, proof, inputs, "--backend", backend).succeeds())
        .contains("on " + backend);
    assertThat(inputs).hasSameBinaryContentAs(each.publicInputs);
    assertThat(snarkjs("groth16", "verify", each.verifyingKey, inputs, proof)).contains("OK!");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void grottoAcceptsTheProofOfSnarkjs(Case each) {
    // Two of the third-party keys have had no phase-2 contribution.
    grotto("verify", "--allow-test-params", each.verifyingKey, each.publicInputs, each.proof)
        .succeeds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"unused-signals-bn254", "multiplier-bls12-381"})
  void snarkjsProvesWithATestKeyAndExportsTheSame(String name) throws IOException {
    Path circuit = SHARED.resolve("circom").resolve(name);
    Path key = tempDirectory.resolve("test.zkey");
    Path vk = tempDirectory.resolve("vk.json");
    Path proof = tempDirectory.resolve("proof.json");
    Path inputs = tempDirectory.resolve("public.json");

    grotto("test-setup", circuit.resolve("circuit.r1cs"), key).succeeds();
    grotto("export", "vk", key, vk).succeeds();
    snarkjs("groth16", "prove", key, circuit.resolve("witness.wtns"));
    snarkjs("zkey", "export", "verificationkey", key);

    grotto("verify", vk, inputs, proof).succeeds();
    assertThat(vk).hasSameBinaryContentAs(tempDirectory.resolve("circuit_vk.json"));
    String calldata = grotto("export", "calldata", inputs, proof).succeeds();
    // On BLS12-381 snarkjs prints numbers that do not fit the EVM's words.
    if (Files.readString(vk).contains("bn128")) {
      assertThat(calldata).isEqualTo(snarkjs("zkey", "export", "soliditycalldata"));
    }
  }

  @Test
  void aPlonkKeyIsRejectedAsSuch() {
    Path plonk = OTHERS.resolve("snarkjs");
    Path key = plonk.resolve("circuit.zkey");
    Path output = tempDirectory.resolve("a");

    assertThat(
            grotto("prove", key, plonk.resolve("witness.wtns"), output, tempDirectory.resolve("b"))
                .failsWith(2))
        .contains("PLONK");
    assertThat(grotto("export", "vk", key, output).failsWith(2)).contains("PLONK");
    assertThat(tempDirectory).isEmptyDirectory();
  }

  private String snarkjs(Object... arguments) throws IOException {
    return tool(tempDirectory, Stream.concat(Stream.of("snarkjs"), Stream.of(arguments)).toArray())
        .succeeds();
  }
}
