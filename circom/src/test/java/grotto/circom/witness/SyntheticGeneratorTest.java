package grotto.circom.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dylibso.chicory.wabt.Wat2Wasm;
import grotto.api.BadInputException;
import grotto.api.Checkpoint;
import grotto.api.curve.Curve;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A module written for the test, with the imports of circom 2.2.0 and the error codes of 2.3.0,
 * neither of which npm serves. It has no field library, so Chicory runs it.
 */
@Timeout(120)
class SyntheticGeneratorTest {
  private static final int LOOP_FOREVER = 99;

  /** The witness is [1, x]. An x from 1 to 98 is an error code, and 99 never returns. */
  private static final String MODULE =
      """
      (module
        (import "runtime" "exceptionHandler" (func $abort (param i32)))
        (import "runtime" "printErrorMessage" (func $printError))
        (import "runtime" "writeBufferMessage" (func))
        (import "runtime" "showSharedRWMemory" (func))
        (import "runtime" "printDebug" (func (param i32)))
        (memory 1)
        (global $x (mut i32) (i32.const 0))
        (global $cursor (mut i32) (i32.const 512))
        (data (i32.const 0) "PRIME")
        (data (i32.const 256) "Error in template T_0 line: 2")
        (func (export "getSharedRWMemoryStart") (result i32) i32.const 0)
        (func (export "getFieldNumLen32") (result i32) i32.const 8)
        (func (export "getRawPrime"))
        (func (export "getWitnessSize") (result i32) i32.const 2)
        (func (export "getInputSize") (result i32) i32.const 1)
        (func (export "getInputSignalSize") (param i32 i32) (result i32) i32.const 1)
        (func (export "init") (param i32))
        (func (export "getMessageChar") (result i32)
          (i32.load8_u (global.get $cursor))
          (global.set $cursor (i32.add (global.get $cursor) (i32.const 1))))
        (func (export "setInputSignal") (param i32 i32 i32)
          (global.set $x (i32.load (i32.const 0)))
          (loop (br_if 0 (i32.eq (global.get $x) (i32.const 99))))
          (if (i32.lt_u (global.get $x) (i32.const 99))
            (then (global.set $cursor (i32.const 256)) (call $printError)
              (call $abort (global.get $x)))))
        (func (export "getWitness") (param $wire i32)
          (i32.store (i32.const 0) (select (global.get $x) (i32.const 1) (local.get $wire)))))
      """;

  private static final WitnessCalculator CALCULATOR =
      WitnessCalculator.load("synthetic.wasm", assembleGenerator());

  private static byte[] assembleGenerator() {
    String prime =
        IntStream.range(0, Curve.SCALAR_BYTES)
            .mapToObj(i -> Curve.BLS12_381.fr().modulus().shiftRight(8 * i).byteValue())
            .map(octet -> "\\" + HexFormat.of().toHexDigits(octet))
            .collect(Collectors.joining());
    return Wat2Wasm.parse(MODULE.replace("PRIME", prime));
  }

  private static CircuitInputs createInputs(int x) {
    return CircuitInputs.of(Map.of("x", x));
  }

  @Test
  void aModuleThatImportsPrintDebugRuns() {
    assertThat(CALCULATOR.curve()).isEqualTo(Curve.BLS12_381);
    assertThat(CALCULATOR.calculate(createInputs(1234)).get(1).toBigInteger()).isEqualTo(1234);
  }

  @ParameterizedTest
  @CsvSource({
    "7, array index out of bounds in T (line 2)",
    "8, division by zero in T (line 2)",
    "9, an array index is too large for a 32-bit integer in T (line 2)",
    "10, error code 10 in T (line 2)",
    "5, more than 2 GiB"
  })
  void errorCodesAreNamed(int code, String expected) {
    assertThatThrownBy(() -> CALCULATOR.calculate(createInputs(code)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("synthetic.wasm", expected);
  }

  @Test
  void anInfiniteLoopTimesOut() {
    WitnessCalculator calculator = CALCULATOR.withTimeout(Duration.ofMillis(50));

    assertThatThrownBy(() -> calculator.calculate(createInputs(LOOP_FOREVER)))
        .isInstanceOf(WitnessTimeoutException.class)
        .hasMessageContaining("50 ms");
  }

  @Test
  void anInterruptCancelsARunningCalculation() {
    AtomicInteger pollCount = new AtomicInteger();
    Runnable interruptAtThirdPoll =
        () -> {
          if (pollCount.incrementAndGet() == 3) {
            Thread.currentThread().interrupt();
          }
        };

    assertThatThrownBy(
            () ->
                Checkpoint.runWithHook(
                    interruptAtThirdPoll, () -> CALCULATOR.calculate(createInputs(LOOP_FOREVER))))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aGeneratorFromCircom1IsNamed() {
    byte[] wasm =
        Wat2Wasm.parse(
            """
            (module (import "env" "memory" (memory 1))
              (import "runtime" "error" (func (param i32 i32 i32 i32 i32 i32)))
              (func (export "getSignalOffset32") (param i32 i32 i32 i32)))
            """);

    assertThatThrownBy(() -> WitnessCalculator.load("old.wasm", wasm))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("old.wasm", "circom 1", "snarkjs wtns calculate");
  }

  @Test
  void otherContentIsRejected() {
    for (byte[] content : new byte[][] {{}, "{}".getBytes(UTF_8), Wat2Wasm.parse("(module)")}) {
      assertThatThrownBy(() -> WitnessCalculator.load("other.wasm", content))
          .isInstanceOf(BadInputException.class)
          .hasMessageStartingWith("other.wasm: not a witness generator from circom 2");
    }
  }
}
