package grotto.circom.witness;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.Checkpoint;
import grotto.api.curve.Curve;
import grotto.circom.NodeTools;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("snarkjs")
@Timeout(120)
class WitnessCalculatorTest {
  /** Outputs {@code p.x * p.y + v[0] + v[1] + count}, and takes {@code count} iterations. */
  private static final String CIRCUIT =
      """
      pragma circom 2.2.0;
      bus Point() { signal x; signal y; }
      template T() { input Point() p; signal input v[2], count; signal output out; signal steps;
        var i = 0; while (i < count) { i++; } steps <-- i; log("r\u00e9sultat", steps);
        out <== p.x * p.y + v[0] + v[1] + steps; }
      component main = T();
      """;

  private static final long UNREACHABLE_COUNT = Long.MAX_VALUE;

  private static WitnessCalculator calculator;

  @BeforeAll
  static void compileCircuit(@TempDir Path directory) throws IOException {
    calculator =
        WitnessCalculator.load(
            NodeTools.compileCircuit(NodeTools.CURRENT_CIRCOM, directory, CIRCUIT));
  }

  private static CircuitInputs createInputs(Object v, Object count) {
    return CircuitInputs.of(Map.of("p", Map.of("x", 3, "y", "0x5"), "v", v, "count", count));
  }

  private static BigInteger calculateOutput(CircuitInputs inputs) {
    return calculator.calculate(inputs).get(1).toBigInteger();
  }

  @Test
  void mapsStringsAndStreamsGiveTheSameWitness() throws IOException {
    String json = "{\"p\": {\"x\": 3, \"y\": 5}, \"v\": [200, 1], \"count\": 4}";
    List<CircuitInputs> forms =
        List.of(
            CircuitInputs.parse(json),
            CircuitInputs.parse("body", json.getBytes(UTF_16)),
            CircuitInputs.read("body", new ByteArrayInputStream(json.getBytes(UTF_16))),
            createInputs(new byte[] {(byte) 200, 1}, 4L),
            createInputs(new long[][] {{202}, {-1}}, BigInteger.valueOf(4)),
            createInputs(List.of("200", true), Curve.BN254.fr().of(4)));

    assertThat(forms).allSatisfy(inputs -> assertThat(calculateOutput(inputs)).isEqualTo(220));
  }

  @Test
  void aMapValueThatIsNoIntegerOrHasNoOrderIsNamed() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);

    assertThatThrownBy(() -> createInputs(List.of(1, 2.5), 0))
        .isInstanceOf(BadInputException.class)
        .hasMessage("v[1] is a java.lang.Double, not an integer");
    assertThatThrownBy(() -> createInputs(Set.of(1, 2), 0)).hasMessageContaining("Set");
    assertThatThrownBy(() -> createInputs(new String[] {"1", null}, 0))
        .hasMessage("v[1] is null, not an integer");
    assertThatThrownBy(() -> createInputs(cycle, 0)).hasMessageContaining("64 nesting levels");
  }

  @Test
  void logLinesAndWarningsGoToTheirReceivers() {
    List<String> log = new ArrayList<>();
    List<String> warnings = new ArrayList<>();

    calculator
        .withLog(log::add)
        .withWarnings(warnings::add)
        .calculate(createInputs(List.of(Curve.BN254.fr().modulus(), 0), 2));
    assertThat(log).containsExactly("r\u00e9sultat 2");
    assertThat(warnings).singleElement().asString().contains("'v' exceeds the field");
  }

  @Test
  void concurrentCalculationsDoNotInterfere() throws Exception {
    List<Callable<BigInteger>> tasks =
        IntStream.range(0, 64)
            .<Callable<BigInteger>>mapToObj(
                i -> () -> calculateOutput(createInputs(List.of(i, i), 20_000 + i)))
            .toList();
    try (ExecutorService executor = Executors.newFixedThreadPool(8)) {
      List<Future<BigInteger>> results = executor.invokeAll(tasks);
      for (int i = 0; i < results.size(); i++) {
        assertThat(results.get(i).get()).isEqualTo(20_015 + 3 * i);
      }
    }
  }

  @Test
  void aTimeoutEndsOneCalculationAndLeavesTheCalculatorUsable() {
    WitnessCalculator limited = calculator.withTimeout(Duration.ofMillis(50));

    assertThatThrownBy(() -> limited.calculate(createInputs(List.of(0, 0), UNREACHABLE_COUNT)))
        .isInstanceOf(WitnessTimeoutException.class);
    assertThat(calculateOutput(createInputs(List.of(0, 0), 1))).isEqualTo(16);
  }

  @Test
  void theCheckpointHookCancelsARunningCalculation() {
    AtomicInteger pollCount = new AtomicInteger();
    RuntimeException cancellation = new IllegalStateException("cancelled");
    Runnable hook =
        () -> {
          if (pollCount.incrementAndGet() == 3) {
            throw cancellation;
          }
        };
    CircuitInputs inputs = createInputs(List.of(0, 0), UNREACHABLE_COUNT);

    assertThatThrownBy(() -> Checkpoint.runWithHook(hook, () -> calculator.calculate(inputs)))
        .isSameAs(cancellation);
  }
}
