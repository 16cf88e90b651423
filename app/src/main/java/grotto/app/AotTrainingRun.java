package grotto.app;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.app.common.Logging;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Wtns;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Numbers;
import grotto.synthesis.gadget.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Runs the short commands on files that it creates in the working directory, while the launcher
 * records for the JVM's start-up cache the classes that they load, and how a proof's hot code
 * behaves.
 */
final class AotTrainingRun {
  /** A module with a memory and one empty function: no generator, but it is compiled. */
  private static final String WASM =
      "0061736d0100000001040160000003020100" + "05030100010a040102000b";

  private static final Circuit CIRCUIT =
      cs -> {
        Bits.secretBytes(cs, new byte[] {1, 2, 3, 4});
        Variable power = cs.secret(3);
        for (int i = 0; i < 200; i++) {
          power = Numbers.multiply(cs, power, power);
        }
        Numbers.publish(cs, power);
      };

  /** Large enough for the prover's loops to be optimised, with boolean and field-valued wires. */
  private static final Circuit LONGER_CIRCUIT =
      cs -> {
        Variable sum =
            Bits.pack(cs, Sha256.hash(cs, Bits.secretBytes(cs, new byte[32])).subList(0, 128));
        for (int i = 0; i < 2000; i++) {
          sum = Numbers.add(cs, sum, Numbers.multiply(cs, sum, sum));
        }
        Numbers.publish(cs, sum);
      };

  private AotTrainingRun() {}

  static void main() throws IOException {
    Logging.start();
    Files.writeString(Path.of("grotto.toml"), "backend = 'auto'\n[logging]\nlevel = 'warn'\n");
    Files.write(Path.of("circuit.wasm"), HexFormat.of().parseHex(WASM));
    for (Curve curve : Curve.values()) {
      writeKeyAndWitness(curve, CIRCUIT);
      Main.run("prove", "--config", "grotto.toml");
      Main.run("export", "vk", "circuit_final.zkey", "verification_key.json");
      Main.run("verify");
    }
    writeKeyAndWitness(Curve.BN254, LONGER_CIRCUIT);
    Main.run("prove", "--json");
    Main.run("export", "calldata");
    Main.run("info", "circuit_final.zkey");
    Main.run("fullprove");
    Main.run("witness");
    Main.run("check");
    Main.main(new String[] {"prove", "--help"});
  }

  private static void writeKeyAndWitness(Curve curve, Circuit circuit) {
    CompiledCircuit compiled = CompiledCircuit.compile(curve, circuit);
    try (OpenDevice host = Backends.builder().build().openHost()) {
      TestSetup.write(
          compiled.shape(), KeyFormat.ZKEY, Path.of("circuit_final.zkey"), host.device(), _ -> {});
    }
    Wtns.write(Path.of("witness.wtns"), compiled.witness(circuit));
  }
}
