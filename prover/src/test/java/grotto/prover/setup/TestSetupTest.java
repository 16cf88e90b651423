package grotto.prover.setup;

import static grotto.prover.Fixtures.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.Checkpoint;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Shape;
import grotto.prover.format.Params;
import grotto.prover.format.Zkey;
import grotto.prover.format.internal.FileInfo;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import grotto.synthesis.CompiledCircuit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestSetupTest {
  /** Repeated blocks that import a wire, with wires in A alone, in B alone and in neither. */
  private static final Circuit PRODUCTS =
      cs -> {
        Variable x = cs.input(3);
        cs.secret(99);
        cs.repeat(
            37,
            (instance, i) -> {
              Variable y = instance.secret(i);
              Variable z = instance.secret((3 + 5L * i) * 3);
              instance.enforce(lc -> lc.add(x).add(5, y), x, z);
              instance.enforce(z, instance.secret(0), lc -> {});
            });
      };

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"BN254, ZKEY", "BLS12_381, ZKEY", "BLS12_381, PARAMS"})
  void keysProve(Curve curve, KeyFormat format) {
    CompiledCircuit circuit = CompiledCircuit.compile(curve, PRODUCTS);
    Path file = directory.resolve("key");
    VerifyingKey verifying = TestSetup.write(circuit.shape(), format, file, DEVICE);

    try (ProvingKey key =
            format == KeyFormat.ZKEY ? Zkey.open(file) : Params.open(file, circuit.shape());
        Prover prover = Prover.load(key, DEVICE, Reuse.ONCE, new Timings())) {
      ProvedStatement proved = prover.prove(circuit.witness(PRODUCTS), new Timings());

      assertThat(proved.publicInputs()).containsExactly(curve.fr().of(3));
      assertThat(new Verifier(verifying).verify(proved.proof(), proved.publicInputs())).isTrue();
      key.checkPoints();
    }
  }

  @Test
  void eachKeyHasItsOwnSecretsAndSaysItIsForTests() {
    Shape shape = CompiledCircuit.compile(Curve.BN254, PRODUCTS).shape();
    Path file = directory.resolve("key.zkey");
    VerifyingKey first = TestSetup.write(shape, KeyFormat.ZKEY, file, DEVICE);

    assertThat(TestSetup.write(shape, KeyFormat.ZKEY, file, DEVICE).delta())
        .isNotEqualTo(first.delta());
    assertThat(FileInfo.describe(file).get(FileInfo.WARNING)).asString().contains("for tests");
  }

  @Test
  void aSetupThatStopsLeavesTheOldFile() throws IOException {
    Shape shape = CompiledCircuit.compile(Curve.BN254, PRODUCTS).shape();
    Path file = Files.writeString(directory.resolve("key"), "old");
    Runnable stop =
        () -> {
          throw new CancellationException();
        };

    assertThatThrownBy(
            () ->
                Checkpoint.runWithHook(
                    stop, () -> TestSetup.write(shape, KeyFormat.ZKEY, file, DEVICE)))
        .isInstanceOf(CancellationException.class);
    assertThatThrownBy(() -> TestSetup.write(shape, KeyFormat.PARAMS, file, DEVICE))
        .isInstanceOf(BadInputException.class);
    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("key");
  }
}
