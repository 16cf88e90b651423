package grotto.app;

import static grotto.app.Run.grotto;
import static grotto.app.Run.tool;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles a circuit with every form of input, since circom's generators may not be committed. */
@Tag("snarkjs")
class SignalsTest {
  private static final String CIRCUIT =
      """
      pragma circom 2.2.0;
      bus Point() { signal x; signal y; }
      template Inner() { signal input k; assert(k < 100); log("k is", k); }
      template T() { input Point() p; input Point() qs[2]; signal input grid[2][3], k;
        Inner()(k); grid[0][0] === p.x * p.x;
        signal output sum <== p.y * qs[0].x + qs[0].y + qs[1].x + qs[1].y + grid[1][2]; }
      component main = T();
      """;

  private static final String INPUT =
      """
      {"p": {"x": 3, "y": "-7"}, "grid": [[9, 0, 0], [0, 0, -1]],
       "qs": [{"x": "9007199254740993", "y": true}, {"x": "0b11", "y": "0x4"}], "k": 5}
      """;

  @TempDir static Path buildDirectory;
  private static Path wasm;

  @TempDir Path tempDirectory;

  @BeforeAll
  static void compileCircuit() throws IOException {
    Files.writeString(buildDirectory.resolve("signals.circom"), CIRCUIT);
    Files.writeString(buildDirectory.resolve("input.json"), INPUT);
    tool(buildDirectory, "circom2", "signals.circom", "--wasm", "--sym").succeeds();
    wasm = buildDirectory.resolve("signals_js/signals.wasm");
    tool(
            buildDirectory,
            "node",
            "signals_js/generate_witness.js",
            wasm,
            "input.json",
            "witness.wtns")
        .succeeds();
  }

  @Test
  void aNumberBeyondTheRangeOfADoubleIsReadExactly() throws IOException {
    String unquoted = INPUT.replace("\"9007199254740993\"", "9007199254740993");
    Path input = Files.writeString(tempDirectory.resolve("input.json"), unquoted);

    grotto("witness", wasm, input, tempDirectory.resolve("w")).succeeds();
    assertThat(tempDirectory.resolve("w"))
        .hasSameBinaryContentAs(buildDirectory.resolve("witness.wtns"));
  }

  @Test
  void busesNestedArraysAndLogsWorkAsInCircom() {
    Path witness = tempDirectory.resolve("witness.wtns");

    Run run = grotto("witness", wasm, buildDirectory.resolve("input.json"), witness);
    assertThat(run.err()).isEqualTo("k is 5\n");
    assertThat(witness).hasSameBinaryContentAs(buildDirectory.resolve("witness.wtns"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "k": 5 | "k": 5, "extra": 1 | 2 | 'extra' is not an input signal
          , "k": 5 | `` | 2 | missing signal 'k'
          , "y": "0x4" | `` | 2 | missing signal 'qs[1].y'
          [0, 0, -1] | [0, -1] | 2 | 'grid' takes 6 value(s), but has 5
          "k": 5 | "k": [500, 6] | 2 | 'k' takes 1 value(s), but has 2
          "k": 5 | "k": 1.5 | 2 | k is 1.5, not an integer
          "k": 5 | "k": 500 | 1 | assertion fails in Inner (line 3), inside T (line 5)
          [9, 0, 0] | [8, 0, 0] | 1 | assertion fails in T (line 5)
          """)
  void anErrorInTheInputIsNamed(String valid, String invalid, int exitCode, String message)
      throws IOException {
    String text = Files.readString(buildDirectory.resolve("input.json"));
    Path input =
        Files.writeString(tempDirectory.resolve("input.json"), text.replace(valid, invalid));

    Run run = grotto("witness", wasm, input, tempDirectory.resolve("witness.wtns"));
    assertThat(run.exitCode()).as("%s", run).isEqualTo(exitCode);
    assertThat(run.err()).contains("input.json", message);
    assertThat(tempDirectory.toFile().list()).containsExactly("input.json");
  }

  @Test
  void aTruncatedGeneratorIsRejected() throws IOException {
    byte[] complete = Files.readAllBytes(wasm);
    for (int length = 4; length < complete.length - 8000; length += 997) {
      Path truncated =
          Files.write(tempDirectory.resolve("truncated.wasm"), Arrays.copyOf(complete, length));
      assertThat(
              grotto(
                      "witness",
                      truncated,
                      buildDirectory.resolve("input.json"),
                      tempDirectory.resolve("w"))
                  .failsWith(2))
          .contains("truncated.wasm");
    }
  }
}
