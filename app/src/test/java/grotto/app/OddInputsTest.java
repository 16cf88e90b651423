package grotto.app;

import static grotto.app.Run.FIXTURES;
import static grotto.app.Run.MULTIPLIER;
import static grotto.app.Run.grotto;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class OddInputsTest {
  private static final Path ODD = FIXTURES.resolve("odd-inputs");

  /** What each error message must contain, after the last column of expected.tsv. */
  private static final Map<String, String> MESSAGES =
      Map.ofEntries(
          entry("unsatisfied-witness", "does not satisfy the circuit.*grotto check"),
          entry("witness-one-short", "witness.wtns.* 3 wires.* 4"),
          entry("witness-other-field", "witness.wtns.*prime of neither"),
          entry("witness-value-above-r", "witness.wtns.*wire \\d"),
          entry("key-empty", "circuit.zkey.*empty"),
          entry(
              "key-and-witness-swapped",
              "circuit.zkey is a witness.*witness.wtns is a proving key"),
          entry("key-cut-short", "circuit.zkey.*section \\d+.* \\d+ bytes"),
          entry("key-section-length-huge", "circuit.zkey.*section \\d+"),
          entry("key-point-off-curve", "circuit.zkey.*section \\d+.*not on the curve"),
          entry("public-wrong", "Invalid proof"),
          entry("public-plus-r", "public.json.*out of range"),
          entry("public-one-short", "public.json.* 0 .* 1"),
          entry("public-one-long", "public.json.* 2 .* 1"),
          entry("proof-coordinate-plus-q", "proof.json.*out of range"),
          entry("proof-off-curve", "proof.json.*pi_[abc].*curve"),
          entry("proof-outside-subgroup", "proof.json.*pi_a.*subgroup"));

  @TempDir Path tempDirectory;

  static Stream<Arguments> expected() throws IOException {
    return Files.readAllLines(ODD.resolve("expected.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .map(row -> Arguments.of(row[0], row[1], row[2]));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("expected")
  void eachHasItsOutcome(String name, String command, String exitCodes) throws IOException {
    Path in = ODD.resolve(name);
    Path proof = Files.writeString(tempDirectory.resolve("proof.json"), "old");
    Path publicInputs = tempDirectory.resolve("public.json");
    Run run =
        command.equals("prove")
            ? grotto(
                "prove",
                in.resolve("circuit.zkey"),
                in.resolve("witness.wtns"),
                proof,
                publicInputs)
            : grotto(
                "verify",
                in.resolve("verification_key.json"),
                in.resolve("public.json"),
                in.resolve("proof.json"));

    assertThat(exitCodes).as("%s", run).contains(Integer.toString(run.exitCode()));
    if (run.exitCode() != 0) {
      assertThat(run.failsWith(run.exitCode())).containsPattern(MESSAGES.get(name));
      assertThat(proof).hasContent("old");
      assertThat(tempDirectory.toFile().list()).containsExactly("proof.json");
    } else if (command.equals("prove")) {
      grotto("verify", MULTIPLIER.resolve("verification_key.json"), publicInputs, proof).succeeds();
    }
  }

  static Stream<BigInteger> aliasesAndValuesPastTheField() {
    BigInteger r = Curve.BN254.fr().modulus();
    BigInteger c = BigInteger.valueOf(33);
    return Stream.of(
        c.add(r), c.subtract(r), r, Curve.BN254.fq().modulus().subtract(BigInteger.ONE));
  }

  @ParameterizedTest
  @MethodSource("aliasesAndValuesPastTheField")
  void aPublicInputIsNeverReduced(BigInteger value) throws IOException {
    Path publicInputs =
        Files.writeString(tempDirectory.resolve("public.json"), "[\"" + value + "\"]");
    Path circuit = FIXTURES.resolve("circom/multiplier-bn254");
    Path proof = circuit.resolve("proof.json");

    assertThat(
            grotto("verify", circuit.resolve("verification_key.json"), publicInputs, proof)
                .failsWith(2))
        .contains("out of range");
    assertThat(grotto("export", "calldata", publicInputs, proof).failsWith(2))
        .contains("out of range");
  }

  @Test
  void aKeyTruncatedAtOrBesideAnySectionBoundaryIsRejected() throws IOException {
    byte[] key = Files.readAllBytes(MULTIPLIER.resolve("circuit.zkey"));
    var sections = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
    Path truncated = tempDirectory.resolve("truncated.zkey");
    for (int offset = 12; offset < key.length; offset += 12 + (int) sections.getLong(offset + 4)) {
      for (int length : List.of(offset - 1, offset, offset + 1)) {
        Files.write(truncated, Arrays.copyOf(key, length));
        Run run =
            grotto(
                "prove",
                truncated,
                MULTIPLIER.resolve("witness.wtns"),
                tempDirectory.resolve("a"),
                tempDirectory.resolve("b"));
        assertThat(run.failsWith(2)).contains("truncated.zkey");
      }
    }
  }

  @Test
  void controlCharactersInANameDoNotReachTheTerminal() {
    assertThat(grotto("info", tempDirectory.resolve("a\033[2J\nb")).failsWith(2))
        .doesNotContain("\033");
  }
}
