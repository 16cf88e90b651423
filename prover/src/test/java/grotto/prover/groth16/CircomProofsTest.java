package grotto.prover.groth16;

import static grotto.prover.Fixtures.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.backend.Reuse;
import grotto.api.field.Element;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.prover.format.R1cs;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.format.Wtns;
import grotto.prover.format.Zkey;
import grotto.prover.setup.TestSetup;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Judges the prover, the verifier and the setup by files that snarkjs made. */
class CircomProofsTest {
  private static final String CIRCUITS = "grotto.prover.Fixtures#circuits";

  @ParameterizedTest
  @MethodSource(CIRCUITS)
  void acceptsSnarkjsProofsAndNoOthers(Path directory) {
    VerifyingKey key = SnarkjsJson.readVerifyingKey(directory.resolve("verification_key.json"));
    Proof proof = SnarkjsJson.readProof(directory.resolve("proof.json"), key.curve());
    List<Element> inputs = SnarkjsJson.readPublicInputs(directory.resolve("public.json"), key);
    Verifier verifier = new Verifier(key);

    assertThat(verifier.verify(proof, inputs)).isTrue();
    assertThat(verifier.verify(new Proof(proof.a().twice(), proof.b(), proof.c()), inputs))
        .isFalse();
  }

  @ParameterizedTest
  @MethodSource(CIRCUITS)
  void writesTheSameJsonAsSnarkjs(Path directory) {
    Path proof = directory.resolve("proof.json");
    VerifyingKey key = Zkey.readVerifyingKey(directory.resolve("circuit.zkey"));

    assertThat(directory.resolve("verification_key.json"))
        .content()
        .isEqualTo(SnarkjsJson.toJson(key));
    assertThat(proof).content().isEqualTo(SnarkjsJson.toJson(SnarkjsJson.readProof(proof)));
  }

  @ParameterizedTest
  @MethodSource(CIRCUITS)
  void provesWithSnarkjsKeys(Path directory) {
    try (ProvingKey key = Zkey.open(directory.resolve("circuit.zkey"));
        Prover prover = Prover.load(key, DEVICE, Reuse.ONCE, new Timings())) {
      Witness witness = Wtns.read(directory.resolve("witness.wtns"), key, Arena.ofAuto());
      ProvedStatement proved = prover.prove(witness, new Timings());

      assertThat(directory.resolve("public.json"))
          .content()
          .isEqualTo(SnarkjsJson.toJson(proved.publicInputs()));
      Proof first = proved.proof();
      Proof second = prover.prove(witness, new Timings()).proof();
      assertThat(List.of(second.a(), second.b(), second.c()))
          .doesNotContain(first.a(), first.b(), first.c());
    }
  }

  @ParameterizedTest
  @MethodSource(CIRCUITS)
  void setsUpCircomCircuits(Path directory, @TempDir Path out) {
    Shape shape = R1cs.read(directory.resolve("circuit.r1cs"), Arena.ofAuto());
    Path file = out.resolve("test.zkey");
    VerifyingKey verifying = TestSetup.write(shape, KeyFormat.ZKEY, file, DEVICE);

    try (ProvingKey key = Zkey.open(file);
        Prover prover = Prover.load(key, DEVICE, Reuse.MANY, new Timings())) {
      Witness witness = Wtns.read(directory.resolve("witness.wtns"), key, Arena.ofAuto());
      ProvedStatement proved = prover.prove(witness, new Timings());

      assertThat(new Verifier(verifying).verify(proved.proof(), proved.publicInputs())).isTrue();
    }
  }
}
