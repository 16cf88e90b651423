package grotto.prover.groth16;

import static grotto.prover.Fixtures.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Limits;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.r1cs.Witness;
import grotto.prover.InvalidPoints;
import grotto.prover.backends.Altered;
import grotto.prover.format.Zkey;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No proof leaves unverified, and each failure is attributed to its cause. */
class RetryPolicyTest {
  private static final Curve CURVE = Curve.BLS12_381;
  private static final CompiledCircuit CIRCUIT = CompiledCircuit.compile(CURVE, createProduct(35));
  private static final Witness TRUE = CIRCUIT.witness(createProduct(35));
  private static final Witness FALSE = CIRCUIT.witness(createProduct(36));

  @TempDir static Path tempDirectory;
  private static Path file;

  private static Circuit createProduct(long claimed) {
    return cs -> {
      Variable x = cs.secret(5);
      cs.enforce(x, x, cs.secret(25));
      cs.enforce(x, cs.secret(7), cs.input(claimed));
    };
  }

  @BeforeAll
  static void setUp() {
    file = tempDirectory.resolve("product.zkey");
    TestSetup.write(CIRCUIT.shape(), KeyFormat.ZKEY, file, DEVICE);
  }

  @Test
  void aFalseWitnessIsNamedByRowIfCIsKnownAndOtherwiseMentionsTheKey() {
    assertThatThrownBy(() -> prove(Zkey.open(file, CIRCUIT.shape()), DEVICE, FALSE))
        .isInstanceOf(FalseStatementException.class)
        .hasMessageEndingWith("constraint 1");
    assertThatThrownBy(() -> prove(Zkey.open(file), DEVICE, FALSE))
        .isInstanceOf(FalseStatementException.class)
        .hasMessageContainingAll("grotto check", "the key is corrupt");
  }

  @Test
  void aTransientFaultCostsOnlyASecondAttempt() {
    UnaryOperator<Point> crash =
        _ -> {
          throw new InsufficientMemoryException("device memory", 2, 1);
        };
    for (UnaryOperator<Point> fault :
        List.<UnaryOperator<Point>>of(
            RetryPolicyTest::addGenerator, sum -> InvalidPoints.offCurve(sum.group()), crash)) {
      AtomicInteger calls = new AtomicInteger();
      try (Device device = openGpu(sum -> calls.getAndIncrement() == 0 ? fault.apply(sum) : sum)) {
        assertValid(prove(Zkey.open(file), device, TRUE));
        assertThat(calls).hasValueGreaterThan(1);
      }
    }
  }

  @Test
  void aBrokenDeviceIsNeverReportedAsAFalseStatement() {
    SplittableRandom random = new SplittableRandom(1);
    Map<String, UnaryOperator<Point>> faults =
        Map.of(
            "made an invalid proof", RetryPolicyTest::addGenerator,
            "3 attempts failed", sum -> sum.multiply(CURVE.fr().random(random)),
            "off the curve", sum -> InvalidPoints.offCurve(sum.group()));
    faults.forEach(
        (message, fault) -> {
          try (Device device = openGpu(fault)) {
            assertThatThrownBy(() -> prove(Zkey.open(file), device, TRUE))
                .isInstanceOf(BackendException.class)
                .hasMessageContaining(message);
          }
        });
  }

  @Test
  void anotherDeviceMakesTheSecondAttempt() {
    try (Device broken = openGpu(RetryPolicyTest::addGenerator);
        ProvingKey key = Zkey.open(file);
        Prover prover = Prover.load(key, broken, Reuse.ONCE, new Timings())) {
      assertValid(prover.prove(TRUE, new Timings(), () -> openGpu(sum -> sum)));
    }
  }

  @Test
  void aCorruptKeyIsBlamedAndNotTheWitness() throws IOException {
    Path outsideSubgroup =
        replaceFirstPointOfH(InvalidPoints.onCurve(CURVE.g1(), new SplittableRandom(1)));
    assertThatThrownBy(() -> prove(Zkey.open(outsideSubgroup), DEVICE, TRUE))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("(H points): point 0 is outside the subgroup");
    Path wrong = replaceFirstPointOfH(CURVE.g1().generator());
    assertThatThrownBy(() -> prove(Zkey.open(wrong, CIRCUIT.shape()), DEVICE, TRUE))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the key is corrupt or is for another circuit");
  }

  @Test
  void eachWitnessOfABatchGetsItsOwnMsmsAndEachProofItsOwnRandomness() {
    try (Device device = openGpu(sum -> sum);
        ProvingKey key = Zkey.open(file);
        Prover prover = Prover.load(key, device, Reuse.MANY, new Timings())) {
      List<UnblindedProof> sums = prover.computeMsms(List.of(FALSE, TRUE), new Timings());
      assertThat(sums.get(0).assembleAndVerify(new Timings())).isEmpty();
      Proof first = sums.get(1).assembleAndVerify(new Timings()).orElseThrow().proof();
      Proof second = sums.get(1).assembleAndVerify(new Timings()).orElseThrow().proof();
      assertThat(first.a()).isNotEqualTo(second.a());
      assertThat(first.b()).isNotEqualTo(second.b());
    }
  }

  private static Point addGenerator(Point sum) {
    return sum.add(sum.group().generator());
  }

  /** Opens a device that calls itself a GPU, and passes each dense MSM through a function. */
  private static Device openGpu(UnaryOperator<Point> onSum) {
    DeviceInfo info = DeviceInfo.complete(0, "test GPU", true, 1L << 30);
    return Altered.hostBackend(
            Map.of("info", (_, _) -> info, "sum", (_, real) -> onSum.apply((Point) real.call())))
        .open(DEVICE.info(), Limits.none());
  }

  private static Path replaceFirstPointOfH(Point point) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    ZkeyFile parsed = new ZkeyFile(MemorySegment.ofArray(bytes));
    parsed.toKey(file, null, Arena.ofAuto()).sections().h().points().set(0, point);
    return Files.write(Files.createTempFile(tempDirectory, "corrupt", ".zkey"), bytes);
  }

  private static ProvedStatement prove(ProvingKey key, Device device, Witness witness) {
    try (key;
        Prover prover = Prover.load(key, device, Reuse.ONCE, new Timings())) {
      return prover.prove(witness, new Timings());
    }
  }

  private static void assertValid(ProvedStatement proved) {
    Verifier verifier = new Verifier(Zkey.readVerifyingKey(file));
    assertThat(verifier.verify(proved.proof(), List.of(CURVE.fr().of(35)))).isTrue();
  }
}
