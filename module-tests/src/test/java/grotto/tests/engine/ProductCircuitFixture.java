package grotto.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Request;
import grotto.prover.engine.WitnessSource;
import grotto.prover.format.Params;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Verifier;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** The circuit c = 3·b, whose product is public, with a key. Each b is another statement. */
public final class ProductCircuitFixture {
  public final Path file;
  public final KeySource key;
  private final Curve curve;
  private final CompiledCircuit compiled;
  private final Verifier verifier;

  private ProductCircuitFixture(Path file, Curve curve, KeyFormat format, int rows) {
    this.file = file;
    this.curve = curve;
    this.compiled = CompiledCircuit.compile(curve, circuit(0, 0, rows));
    try (OpenDevice host = Backends.builder().build().openHost()) {
      verifier = new Verifier(TestSetup.write(compiled.shape(), format, file, host.device()));
    }
    key =
        new KeySource(
            file.getFileName().toString(),
            () -> format == KeyFormat.ZKEY ? Zkey.open(file) : Params.open(file, compiled.shape()));
  }

  /** Creates a key that, like every snarkjs key, has no C matrix. */
  public static ProductCircuitFixture zkey(Path file) {
    return zkey(file, 1);
  }

  public static ProductCircuitFixture zkey(Path file, int rows) {
    return new ProductCircuitFixture(file, Curve.BN254, KeyFormat.ZKEY, rows);
  }

  /** Creates a key whose rows can be checked. */
  public static ProductCircuitFixture params(Path file) {
    return new ProductCircuitFixture(file, Curve.BLS12_381, KeyFormat.PARAMS, 1);
  }

  private static Circuit circuit(long b, long c, int rows) {
    return cs -> {
      Variable product = cs.input(c);
      Variable left = cs.secret(3);
      Variable right = cs.secret(b);
      for (int row = 0; row < rows; row++) {
        cs.enforce(left, right, product);
      }
    };
  }

  Shape shape() {
    return compiled.shape();
  }

  public Witness witness(long b, long c) {
    return Witness.of(curve, LongStream.of(1, c, 3, b).mapToObj(curve.fr()::of).toList());
  }

  /** Requests one partition for each b. */
  public Request request(long... factors) {
    List<WitnessSource> sources =
        LongStream.of(factors).<WitnessSource>mapToObj(b -> (_, _) -> witness(b, 3 * b)).toList();
    Request one = Request.of(key, sources.getFirst());
    return new Request(one.label(), key, sources, one.priority(), null);
  }

  public void assertProves(ProvedStatement proved, long b) {
    assertThat(proved.publicInputs()).containsExactly(curve.fr().of(3 * b));
    assertThat(verifier.verify(proved.proof(), proved.publicInputs())).isTrue();
  }

  public void assertProves(List<ProvedStatement> proved, long... factors) {
    assertThat(proved).hasSize(factors.length);
    for (int i = 0; i < factors.length; i++) {
      assertProves(proved.get(i), factors[i]);
    }
  }
}
