package grotto.tests.prover;

import static java.util.regex.Pattern.DOTALL;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs of the README and docs/java-api.md, the way that page says to. */
class JavaApiPageIT {
  private static final Pattern PROGRAM = Pattern.compile("```java\\R(.*?)```", DOTALL);
  private static final String PAGE = "docs/java-api.md";

  @TempDir Path tempDirectory;

  @Test
  @Tag("snarkjs")
  void theReadmesProgramProvesFromInputs() throws IOException {
    Path files = Launcher.FIXTURES.resolve("circom/multiplier-bn254");
    for (String name : List.of("circuit.zkey", "circuit.circom")) {
      Files.copy(files.resolve(name), tempDirectory.resolve(name));
    }
    Launcher.program("circom2").in(tempDirectory).run("circuit.circom", "--wasm").succeeds();

    assertValidForMultiplier(run(readPrograms("README.md").getFirst()));
  }

  @Test
  void aCircuitInJavaIsProvedAndVerified() throws IOException {
    assertThat(run(readPrograms(PAGE).getFirst()).lines())
        .containsExactly("for the hash: true", "for another: false");
  }

  @Test
  void aRequestIsVerifiedFromAStream() throws IOException {
    Path files = Launcher.FIXTURES.resolve("circom/multiplier-bn254");
    Files.copy(
        files.resolve("verification_key.json"), tempDirectory.resolve("verification_key.json"));
    Files.writeString(
        tempDirectory.resolve("request.json"),
        "{\"proof\": %s, \"publicSignals\": [33]}"
            .formatted(Files.readString(files.resolve("proof.json"))));
    String program =
        findProgram("readStatement")
            .replace("System.in", "Files.newInputStream(Path.of(\"request.json\"))")
            .replace("main()", "main() throws IOException");
    assertThat(run(program)).isEqualToIgnoringNewLines("true");
  }

  @Test
  void proofsAreAggregatedAndVerified() throws IOException {
    for (String name : List.of("verification_key.json", "proof.json", "public.json")) {
      Files.copy(
          Launcher.FIXTURES.resolve("circom/multiplier-bls12-381").resolve(name),
          tempDirectory.resolve(name));
    }
    assertThat(run(findProgram("new Aggregator"))).isEqualToIgnoringNewLines("true");
  }

  @Test
  void theEngineProvesFromCircomsFiles() throws IOException {
    Path files = Launcher.FIXTURES.resolve("circom/multiplier-bn254");
    for (String name : List.of("circuit.zkey", "witness.wtns")) {
      Files.copy(files.resolve(name), tempDirectory.resolve(name));
    }
    assertValidForMultiplier(run(findProgram("Engine.builder")));
  }

  private void assertValidForMultiplier(String proofJson) throws IOException {
    Path files = Launcher.FIXTURES.resolve("circom/multiplier-bn254");
    Path proof = Files.writeString(tempDirectory.resolve("proof.json"), proofJson);
    VerifyingKey key = SnarkjsJson.readVerifyingKey(files.resolve("verification_key.json"));
    var inputs = SnarkjsJson.readPublicInputs(files.resolve("public.json"), key);
    assertThat(new Verifier(key).verify(SnarkjsJson.readProof(proof), inputs)).isTrue();
  }

  private static String findProgram(String marker) throws IOException {
    return readPrograms(PAGE).stream()
        .filter(text -> text.contains(marker))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> readPrograms(String page) throws IOException {
    String text = Files.readString(Launcher.ROOT.resolve(page));
    return PROGRAM.matcher(text).results().map(match -> match.group(1)).toList();
  }

  private String run(String program) throws IOException {
    return Launcher.program(Path.of(System.getProperty("java.home"), "bin", "java"))
        .in(tempDirectory)
        .run(
            "-p",
            Launcher.DISTRIBUTION.resolve("modules"),
            "--add-modules",
            (program.contains("grotto.circom") ? "grotto.circom" : "grotto.prover")
                + ",jdk.incubator.vector",
            Files.writeString(tempDirectory.resolve("Example.java"), program))
        .succeeds();
  }
}
