package grotto.prover.format;

import static grotto.prover.Fixtures.CIRCOM;
import static grotto.prover.Fixtures.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.backend.Reuse;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Witness;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.groth16.Verifier;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputSourceTest {
  private static final Path CIRCUIT = CIRCOM.resolve("multiplier-bn254");

  @TempDir Path tempDirectory;

  @Test
  void textBytesAndStreamsAreReadLikeFiles() throws IOException {
    VerifyingKey key =
        SnarkjsJson.readVerifyingKey(
            InputSource.ofText(Files.readString(CIRCUIT.resolve("verification_key.json"))));
    var inputs = SnarkjsJson.readPublicInputs(readBytes("public.json"), key);
    try (InputStream stream = Files.newInputStream(CIRCUIT.resolve("proof.json"))) {
      Proof proof = SnarkjsJson.readProof(InputSource.ofStream(stream), key.curve());
      assertThat(new Verifier(key).verify(proof, inputs)).isTrue();
      assertThat(stream.read()).as("the stream is still open").isEqualTo(-1);
    }
    assertThat(Zkey.readVerifyingKey(readBytes("circuit.zkey"))).isEqualTo(key);
    assertThat(R1cs.read(readBytes("circuit.r1cs"), Arena.ofAuto()).rows()).isOne();
  }

  @Test
  void errorsStartWithTheNameOfTheSource() {
    String alias = "[\"" + Curve.BN254.fr().modulus() + "\"]";
    assertThatThrownBy(
            () ->
                SnarkjsJson.readPublicInputs(InputSource.ofText(alias).named("body"), Curve.BN254))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("body: entry [0] is out of range");
    assertThatThrownBy(() -> Zkey.open(InputSource.ofResource(getClass(), "/missing.zkey")))
        .hasMessage("/missing.zkey: no such file or directory");
    assertThatThrownBy(() -> Zkey.open(InputSource.ofResource(getClass(), "InputSourceTest.class")))
        .hasMessageStartingWith("InputSourceTest.class: is ")
        .hasMessageEndingWith("not a proving key (.zkey)");
    assertThatThrownBy(() -> Wtns.read(Path.of("/dev/zero"), Arena.ofAuto()))
        .hasMessage("/dev/zero: is not a witness (.wtns)");
  }

  @Test
  void aKeyInsideAJarProves() throws IOException {
    try (FileSystem jar =
        FileSystems.newFileSystem(tempDirectory.resolve("keys.jar"), Map.of("create", true))) {
      Path entry = Files.copy(CIRCUIT.resolve("circuit.zkey"), jar.getPath("circuit.zkey"));
      try (ProvingKey key = Zkey.open(entry);
          Prover prover = Prover.load(key, DEVICE, Reuse.ONCE, new Timings())) {
        ProvedStatement proved =
            prover.prove(Wtns.read(readBytes("witness.wtns"), key, Arena.ofAuto()), new Timings());
        var verifier =
            new Verifier(SnarkjsJson.readVerifyingKey(CIRCUIT.resolve("verification_key.json")));
        assertThat(verifier.verify(proved.proof(), List.of(Curve.BN254.fr().of(33)))).isTrue();
      }
    }
  }

  @Test
  void aStreamOfSeveralChunksIsReadCompletely() throws IOException {
    var values = LongStream.rangeClosed(1, 5000).mapToObj(Curve.BN254.fr()::of).toList();
    Path file = tempDirectory.resolve("large.wtns");
    Wtns.write(file, Witness.of(Curve.BN254, values));
    Witness read = Wtns.read(InputSource.ofBytes(Files.readAllBytes(file)), Arena.ofAuto());
    assertThat(LongStream.range(0, read.size()).mapToObj(read::get)).isEqualTo(values);
  }

  private static InputSource readBytes(String name) throws IOException {
    return InputSource.ofBytes(Files.readAllBytes(CIRCUIT.resolve(name)));
  }
}
