package grotto.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Wtns;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The public inputs of all the results would take 50 MiB, which exceeds the heap. */
class ProveBatchMemoryIT {
  private static final int INPUT_COUNT = 4000;
  private static final int WITNESS_COUNT = 180;

  @Test
  @Timeout(240)
  void heapDoesNotGrowWithTheNumberOfWitnesses(@TempDir Path directory) throws IOException {
    Circuit circuit =
        cs -> {
          for (int i = 0; i < INPUT_COUNT; i++) {
            cs.input(2);
          }
          cs.enforce(cs.secret(2), cs.secret(3), cs.secret(6));
        };
    CompiledCircuit compiled = CompiledCircuit.compile(Curve.BN254, circuit);
    Path key = directory.resolve("circuit.zkey");
    try (OpenDevice host = Backends.builder().build().openHost()) {
      TestSetup.write(compiled.shape(), KeyFormat.ZKEY, key, host.device());
    }
    Path witnesses = Files.createDirectory(directory.resolve("witnesses"));
    Wtns.write(witnesses.resolve("0.wtns"), compiled.witness(circuit));
    for (int i = 1; i < WITNESS_COUNT; i++) {
      Files.createLink(witnesses.resolve(i + ".wtns"), witnesses.resolve("0.wtns"));
    }

    Launcher.grotto()
        .with("GROTTO_JAVA_OPTS", "-Xmx40m -XX:+ExitOnOutOfMemoryError")
        .in(directory)
        .run("prove-batch", key, witnesses, "--out", "proofs", "--backend", "cpu", "--threads", 2)
        .succeeds();

    assertThat(directory.resolve("proofs").toFile().list()).hasSize(2 * WITNESS_COUNT);
  }
}
