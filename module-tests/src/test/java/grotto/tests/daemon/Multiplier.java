package grotto.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import grotto.prover.format.InputSource;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Verifier;
import grotto.server.proto.Circom.CircomProof;
import grotto.tests.Launcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** snarkjs's key for product = left * right. {@link TestKeys#encodeWitness} suits it. */
final class Multiplier {
  static final Path DIRECTORY = Launcher.FIXTURES.resolve("circom/multiplier-bn254");

  private static final Verifier VERIFIER =
      new Verifier(SnarkjsJson.readVerifyingKey(DIRECTORY.resolve("verification_key.json")));

  /**
   * The key's constraint, with a log line, an assertion and a loop that never ends for left = 0.
   */
  private static final String SOURCE =
      """
      pragma circom 2.1.0;
      function loopWhileZero(x) { var n = 0; while (x == 0) { n++; } return n; }
      template Product() {
          signal input left;
          signal input right;
          signal output product;
          log(right);
          assert(left != 13);
          assert(loopWhileZero(left) == 0);
          product <== left * right;
      }
      component main = Product();
      """;

  private static final Supplier<Path> GENERATOR = Suppliers.memoize(Multiplier::compileGenerator);

  private Multiplier() {}

  private static Path compileGenerator() {
    try {
      Path output =
          Files.createDirectories(Launcher.ROOT.resolve("module-tests/target/multiplier"));
      Files.writeString(output.resolve("circuit.circom"), SOURCE);
      Launcher.program("circom2").in(output).run("circuit.circom", "--wasm", "--sym").succeeds();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void installKey(Path directory) throws IOException {
    Files.copy(DIRECTORY.resolve("circuit.zkey"), directory.resolve("multiplier.zkey"));
  }

  /** Needs circom on the PATH. */
  static void installGenerator(Path directory) throws IOException {
    Path compiled = GENERATOR.get();
    Files.copy(compiled.resolve("circuit_js/circuit.wasm"), directory.resolve("multiplier.wasm"));
    Files.copy(compiled.resolve("circuit.sym"), directory.resolve("multiplier.sym"));
  }

  static String formatInputs(long right) {
    return "{\"left\": \"3\", \"right\": \"" + right + "\"}";
  }

  static String toJson(CircomProof reply) {
    return "{\"proof\": %s, \"publicSignals\": %s}"
        .formatted(reply.getProofJson(), reply.getPublicJson());
  }

  /** Asserts that {@code json} is a valid proof of the product 3 * {@code right}. */
  static void assertProves(String json, long right) {
    ProvedStatement statement = SnarkjsJson.readStatement(InputSource.ofText(json), VERIFIER.key());
    assertThat(statement.publicInputs()).containsExactly(VERIFIER.key().curve().fr().of(3 * right));
    assertThat(VERIFIER.verify(statement.proof(), statement.publicInputs())).isTrue();
  }
}
