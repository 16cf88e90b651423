package grotto.app;

import static grotto.app.Run.FIXTURES;
import static grotto.app.Run.MULTIPLIER;
import static grotto.app.Run.grotto;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CircomCommandsTest {
  private static final Path KEY = MULTIPLIER.resolve("circuit.zkey");
  private static final Path WITNESS = MULTIPLIER.resolve("witness.wtns");
  private static final Path R1CS = MULTIPLIER.resolve("circuit.r1cs");
  private static final Path UNSATISFIED =
      FIXTURES.resolve("odd-inputs/unsatisfied-witness/witness.wtns");

  @TempDir Path tempDirectory;
  private Path proof;
  private Path publicInputs;

  @BeforeEach
  void nameOutputs() {
    proof = tempDirectory.resolve("proof.json");
    publicInputs = tempDirectory.resolve("public.json");
  }

  static Stream<Path> circuits() {
    return Stream.of(FIXTURES.resolve("circom").toFile().listFiles()).map(File::toPath);
  }

  @ParameterizedTest
  @MethodSource("circuits")
  void outputsEqualThoseOfSnarkjs(Path circuit) {
    Path key = tempDirectory.resolve("vk.json");
    grotto(
            "prove",
            circuit.resolve("circuit.zkey"),
            circuit.resolve("witness.wtns"),
            proof,
            publicInputs)
        .succeeds();
    grotto("export", "vk", circuit.resolve("circuit.zkey"), key).succeeds();

    assertThat(publicInputs).hasSameBinaryContentAs(circuit.resolve("public.json"));
    assertThat(key).hasSameBinaryContentAs(circuit.resolve("verification_key.json"));
    assertThat(grotto("verify", key, publicInputs, proof).succeeds()).contains("OK!");
    grotto("verify", key, publicInputs, circuit.resolve("proof.json")).succeeds();
    grotto("check", circuit.resolve("circuit.r1cs"), circuit.resolve("witness.wtns")).succeeds();
  }

  @Test
  void proveNamesItsBackendAndPhases() {
    JsonNode report =
        JsonMapper.shared()
            .readTree(grotto("prove", KEY, WITNESS, proof, publicInputs, "--json").succeeds());

    assertThat(report.get("backend").asString()).isEqualTo("cpu");
    assertThat(report.get("phases").propertyNames())
        .contains("key load", "witness", "H MSM", "verification");
  }

  @Test
  void checkNamesTheConstraintAndItsSignals() throws IOException {
    Path symbols =
        Files.writeString(
            tempDirectory.resolve("c.sym"), "1,1,0,main.c\r\n2,2,0,main.a\r\n3,3,0,main.b\r\n");
    Path circuit = Files.copy(R1CS, tempDirectory.resolve("c.r1cs"));

    Run beside = grotto("check", circuit, UNSATISFIED);
    assertThat(beside.failsWith(1)).contains("constraint 0");
    assertThat(beside.out()).contains("main.c = 34", "main.a = 3", "main.b = 11");
    assertThat(grotto("check", R1CS, UNSATISFIED, "--sym", symbols).out()).isEqualTo(beside.out());
    JsonNode unnamed =
        JsonMapper.shared().readTree(grotto("check", R1CS, UNSATISFIED, "--json").out());
    assertThat(unnamed.at("/violations/0/signals/wire 1").asString()).isEqualTo("34");
  }

  @Test
  void checkRejectsAWitnessOfAnotherCircuit() {
    assertThat(
            grotto("check", R1CS, FIXTURES.resolve("odd-inputs/witness-one-short/witness.wtns"))
                .failsWith(2))
        .containsPattern("3 wires.* 4");
    assertThat(
            grotto("check", R1CS, FIXTURES.resolve("circom/multiplier-bn254/witness.wtns"))
                .failsWith(2))
        .contains("fields differ");
  }

  @Test
  void aTestKeyProvesAndSaysWhatItIs() {
    Path key = tempDirectory.resolve("test.zkey");
    grotto("test-setup", R1CS, key).succeeds();

    assertThat(grotto("test-setup", R1CS, key).succeeds()).contains("for tests only");
    grotto("prove", key, WITNESS, proof, publicInputs).succeeds();
    assertThat(grotto("info", key).succeeds()).contains("do not deploy");
    assertThat(grotto("info", KEY).succeeds())
        .containsPattern("contributions +1")
        .doesNotContain("do not deploy");
  }

  @Test
  void misorderedArgumentsDestroyNothing() throws IOException {
    Path key = Files.copy(KEY, tempDirectory.resolve("c.zkey"));
    Path second = Files.copy(WITNESS, tempDirectory.resolve("second.wtns"));

    assertThat(grotto("test-setup", R1CS, key).failsWith(2)).contains("contributions");
    assertThat(grotto("prove", KEY, WITNESS, second, publicInputs).failsWith(2))
        .contains("is a witness");
    assertThat(grotto("export", "vk", key, key).failsWith(2)).contains("named twice");
    assertThat(
            grotto("prove", KEY, WITNESS, proof, tempDirectory.resolve("./proof.json"))
                .failsWith(2))
        .contains("named twice");
    assertThat(key).hasSameBinaryContentAs(KEY);
    assertThat(second).hasSameBinaryContentAs(WITNESS);
    assertThat(tempDirectory.toFile().list()).hasSize(2);
  }

  @Test
  void anOutputThatCannotBeWrittenLeavesNoOther() {
    assertThat(
            grotto("prove", KEY, WITNESS, proof, tempDirectory.resolve("missing/public.json"))
                .failsWith(2))
        .contains("missing/public.json", "no such file or directory");
    assertThat(tempDirectory).isEmptyDirectory();
  }

  @Test
  void aBatchGoesOnPastABadWitnessAndVerifyingNamesBadProofs() throws IOException {
    Path witnesses = Files.createDirectory(tempDirectory.resolve("witnesses"));
    Path out = tempDirectory.resolve("out");
    for (String name : new String[] {"a", "c", "d"}) {
      Files.copy(WITNESS, witnesses.resolve(name + ".wtns"));
    }
    Files.copy(UNSATISFIED, witnesses.resolve("b.wtns"));
    Path key = MULTIPLIER.resolve("verification_key.json");

    Run proving = grotto("prove-batch", KEY, witnesses, "--out", out);
    assertThat(proving.failsWith(1)).contains("1 of 4");
    assertThat(proving.out()).contains("b.wtns: the witness does not satisfy");
    assertThat(out.toFile().list()).hasSize(6).doesNotContain("b.proof.json");
    assertThat(grotto("verify-batch", key, out).succeeds()).contains("3 valid");

    Files.writeString(out.resolve("c.public.json"), "[\"34\"]");
    Files.writeString(out.resolve("d.proof.json"), "{");
    Run verifying = grotto("verify-batch", key, out);
    assertThat(verifying.failsWith(1)).contains("2 of 3");
    assertThat(verifying.out())
        .contains("c.proof.json: invalid", "d.proof.json")
        .doesNotContain("a.proof");
  }

  @Test
  void aBatchRejectsNamesThatCollideAndEmptyDirectories() {
    assertThat(
            grotto("prove-batch", KEY, WITNESS, UNSATISFIED, "--out", tempDirectory).failsWith(2))
        .contains("one name");
    assertThat(
            grotto("verify-batch", MULTIPLIER.resolve("verification_key.json"), tempDirectory)
                .failsWith(2))
        .contains("no file");
  }

  @Test
  void aGeneratorThatNeedsTooMuchMemoryStatesTheLimit() throws IOException {
    // A module whose one section declares a memory of 40,000 pages.
    byte[] module = {0, 'a', 's', 'm', 1, 0, 0, 0, 5, 5, 1, 0, (byte) 0xc0, (byte) 0xb8, 2};
    Path wasm = Files.write(tempDirectory.resolve("big.wasm"), module);

    assertThat(
            grotto("fullprove", MULTIPLIER.resolve("input.json"), wasm, KEY, proof, publicInputs)
                .failsWith(2))
        .contains("big.wasm", "2 GiB", ".wtns");
  }
}
