package grotto.circom.witness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.circom.NodeTools;
import grotto.prover.format.Wtns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One compiler for each form of the generator's interface that npm serves. */
@Tag("snarkjs")
class CircomReleasesTest {
  private static final String CIRCUIT =
      """
      pragma circom 2.0.0;
      function check(x) { assert(x < 10); return x; }
      template T() { signal input a[2]; signal input k; signal input b[3]; signal output c;
        log(k); log(a[1]); signal s; s <-- check(k) + 100 \\ b[0];
        c <== a[0] * b[2] + s; a[1] === 7; }
      component main {public [b]} = T();
      """;
  private static final String INPUT = "{\"a\": [3, 7], \"k\": 5, \"b\": [4, 0, 11]}";

  @TempDir Path tempDirectory;

  @ParameterizedTest
  @ValueSource(strings = {"2.0.3", "2.0.6", "2.0.8", NodeTools.CURRENT_CIRCOM})
  void witnessLogAndErrorsAreComplete(String release) throws IOException {
    Path wasm = NodeTools.compileCircuit(release, tempDirectory, CIRCUIT);
    Path expected = NodeTools.calculateWithSnarkjs(wasm, INPUT);
    // Up to 2.0.6 a generator reports only the innermost location.
    String caller = release.compareTo("2.0.7") < 0 ? "" : ", inside T (line 4)";

    assertBehaves(WitnessCalculator.load(wasm), expected, caller);
    if (release.equals("2.0.3")) {
      // 2.0.0 and 2.0.1, which npm lacks, differ from 2.0.3 by not exporting getInputSize.
      String module = Files.readString(wasm, ISO_8859_1).replace("getInputSize", "unusedExport");
      assertBehaves(WitnessCalculator.load("2.0.1", module.getBytes(ISO_8859_1)), expected, caller);
    }
  }

  private void assertBehaves(WitnessCalculator calculator, Path expected, String caller) {
    List<String> log = new ArrayList<>();
    Path actual = tempDirectory.resolve("actual.wtns");
    Wtns.write(actual, calculator.withLog(log::add).calculate(CircuitInputs.parse(INPUT)));

    assertThat(actual).hasSameBinaryContentAs(expected);
    assertThat(log).containsExactly("5", "7");
    assertThat(calculator.inputCount()).isEqualTo(6);
    assertRejected(calculator, "7]", "8]", FalseStatementException.class, "fails in T (line 5)");
    assertRejected(
        calculator, "5", "50", FalseStatementException.class, "fails in check (line 2)" + caller);
    assertRejected(calculator, "[4", "[0", BadInputException.class, "division by zero");
    assertRejected(calculator, "7]", "7, 1]", BadInputException.class, "2 value(s), but has 3");
    assertRejected(calculator, ", 11", "", BadInputException.class, "3 value(s), but has 2");
    assertRejected(
        calculator, "\"k", "\"j", BadInputException.class, "not an input signal of the circuit");
    assertRejected(calculator, "\"k\": 5,", "", BadInputException.class, "signals are named");
  }

  private static void assertRejected(
      WitnessCalculator calculator, String valid, String invalid, Class<?> type, String suffix) {
    CircuitInputs inputs = CircuitInputs.parse(INPUT.replace(valid, invalid));
    assertThatThrownBy(() -> calculator.calculate(inputs))
        .isInstanceOf(type)
        .hasMessageEndingWith(suffix);
  }
}
