package grotto.prover.setup;

import static grotto.prover.Fixtures.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Expression;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.prover.Fixtures;
import grotto.prover.format.Params;
import grotto.prover.format.R1cs;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.format.Wtns;
import grotto.prover.format.Zkey;
import grotto.prover.format.internal.FileInfo;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.groth16.Verifier;
import grotto.synthesis.CompiledCircuit;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class KeyPreparationTest {
  private static final Curve CURVE = Curve.BLS12_381;

  /**
   * Bits, and products with a public input.
   *
   * @param offsets the matrix in which the bits' rows have their constant term
   * @param aCoefficient a coefficient of A; {@code cCoefficient} is one of C
   */
  private record Bits(String offsets, int aCoefficient, int cCoefficient) implements Circuit {
    @Override
    public void define(ConstraintSystem cs) {
      Variable x = cs.input(3);
      cs.enforce(lc -> lc.add(aCoefficient, x), x, lc -> lc.add(cCoefficient, x));
      cs.repeat(
          9,
          (instance, i) -> {
            Variable bit = instance.secret(i % 2);
            Expression complement = lc -> lc.add(1).add(-1, bit);
            switch (offsets) {
              case "matrix A" -> instance.enforce(complement, bit, lc -> {});
              case "matrix B" -> instance.enforce(bit, complement, lc -> {});
              default -> instance.enforce(bit, bit, bit);
            }
            Variable product = instance.secret((7L + i % 2) * 8);
            instance.enforce(lc -> lc.add(7).add(bit), lc -> lc.add(5).add(x), product);
          });
    }
  }

  private static final Bits CIRCUIT = new Bits("matrix A", 1, 3);

  @TempDir private Path directory;

  @ParameterizedTest
  @CsvSource({
    "BN254, ZKEY, matrix A",
    "BN254, ZKEY, none",
    "BLS12_381, ZKEY, matrix B",
    "BLS12_381, PARAMS, matrix A",
    "BLS12_381, PARAMS, none"
  })
  void fileFromPointsEqualsFileFromSecrets(Curve curve, KeyFormat format, String offsets)
      throws IOException {
    Bits bits = new Bits(offsets, 1, 3);
    CompiledCircuit circuit = CompiledCircuit.compile(curve, bits);
    Path key = directory.resolve("key");
    TestSetup.writeWithPreparedFile(circuit.shape(), format, key, DEVICE, _ -> {});
    Path fromSecrets = Files.move(directory.resolve("key.prepared"), directory.resolve("expected"));
    List<Double> progress = Collections.synchronizedList(new ArrayList<>());

    Path fromPoints = KeyPreparation.write(circuit.shape(), format, key, DEVICE, progress::add);

    assertThat(fromPoints).hasSameBinaryContentAs(fromSecrets);
    assertThat(directory.toFile().list()).containsOnly("key", "key.prepared", "expected");
    assertThat(FileInfo.describe(fromPoints)).containsEntry("offsets", offsets);
    assertThat(progress.getLast()).isEqualTo(1);
    assertThat(proveAndGetIsPrepared(key, format, circuit.shape(), circuit.witness(bits))).isTrue();
  }

  @ParameterizedTest
  @MethodSource("grotto.prover.Fixtures#circuits")
  void provesWithPreparedSnarkjsKeys(Path fixture) throws IOException {
    Path file = Files.copy(fixture.resolve("circuit.zkey"), directory.resolve("circuit.zkey"));
    Shape shape = R1cs.read(fixture.resolve("circuit.r1cs"), Arena.ofAuto());
    KeyPreparation.write(shape, KeyFormat.ZKEY, file, DEVICE, _ -> {});

    try (ProvingKey key = Zkey.open(file);
        Prover prover = Prover.load(key, DEVICE, Reuse.MANY, new Timings())) {
      Witness witness = Wtns.read(fixture.resolve("witness.wtns"), key, Arena.ofAuto());
      ProvedStatement proved = prover.prove(witness, new Timings());

      assertThat(key.isPrepared()).isTrue();
      var verifier =
          new Verifier(SnarkjsJson.readVerifyingKey(fixture.resolve("verification_key.json")));
      assertThat(verifier.verify(proved.proof(), proved.publicInputs())).isTrue();
    }
  }

  /** Files of version 1 must stay readable, so the stored one is never regenerated. */
  @Test
  void readsStoredFileOfVersion1() throws IOException {
    Path fixture = Fixtures.CIRCOM.resolve("multiplier-bn254");
    Path file = Files.copy(fixture.resolve("circuit.zkey"), directory.resolve("circuit.zkey"));
    Files.copy(fixture.resolve("version-1.prepared"), directory.resolve("circuit.zkey.prepared"));

    try (ProvingKey key = Zkey.open(file);
        Prover prover = Prover.load(key, DEVICE, Reuse.ONCE, new Timings())) {
      prover.prove(Wtns.read(fixture.resolve("witness.wtns"), key, Arena.ofAuto()), new Timings());
      assertThat(key.isPrepared()).isTrue();
    }
  }

  @Test
  void ignoresFileWithAnyChangedByteOrLength() throws IOException {
    Path key = setUp(KeyFormat.ZKEY, "key");
    Path prepared = directory.resolve("key.prepared");
    byte[] original = Files.readAllBytes(prepared);
    List<byte[]> variants = new ArrayList<>();
    for (int offset = 0; offset < original.length; offset += offset < 256 ? 7 : 997) {
      variants.add(original.clone());
      variants.getLast()[offset] ^= 1;
    }
    for (int length : new int[] {0, 8, 100, original.length - 1, original.length + 96}) {
      variants.add(Arrays.copyOf(original, length));
    }

    for (byte[] variant : variants) {
      Files.write(prepared, variant);
      try (ProvingKey opened = Zkey.open(key)) {
        assertThat(opened.isPrepared()).isFalse();
      }
      if (variant.length > 8 && variant[0] == original[0]) {
        assertThatThrownBy(() -> FileInfo.describe(prepared)).isInstanceOf(BadInputException.class);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void ignoresFileOfAnotherKeyAndUsesCopyOfItsOwn(KeyFormat format) throws IOException {
    Path key = setUp(format, "key");
    setUp(format, "other");
    Path copy = Files.copy(key, directory.resolve("copy"));
    CompiledCircuit circuit = CompiledCircuit.compile(CURVE, CIRCUIT);
    Witness witness = circuit.witness(CIRCUIT);

    Files.copy(directory.resolve("other.prepared"), directory.resolve("copy.prepared"));
    try (ProvingKey opened = open(copy, format, circuit.shape())) {
      assertThat(opened.isPrepared()).isFalse();
    }
    Files.delete(directory.resolve("copy.prepared"));
    Files.copy(directory.resolve("key.prepared"), directory.resolve("copy.prepared"));
    assertThat(proveAndGetIsPrepared(copy, format, circuit.shape(), witness)).isTrue();
  }

  /** No header can reveal that the file was made with the wrong C matrix. */
  @ParameterizedTest
  @EnumSource
  void fallsBackToPlainKeyWhenFileGivesInvalidProofs(KeyFormat format) {
    Path key = setUp(format, "key");
    Shape otherC = CompiledCircuit.compile(CURVE, new Bits("matrix A", 1, 4)).shape();
    KeyPreparation.write(otherC, format, key, DEVICE, _ -> {});
    CompiledCircuit circuit = CompiledCircuit.compile(CURVE, CIRCUIT);

    try (ProvingKey opened = open(key, format, circuit.shape());
        Prover prover = Prover.load(opened, DEVICE, Reuse.ONCE, new Timings())) {
      assertThat(opened.isPrepared()).isTrue();
      prover.prove(circuit.witness(CIRCUIT), new Timings());
      assertThat(opened.isPrepared()).isFalse();
      var next = prover.computeMsms(List.of(circuit.witness(CIRCUIT)), new Timings()).getFirst();
      assertThat(next.assembleAndVerify(new Timings())).isPresent();
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsFileAfterFalseWitness(KeyFormat format) {
    Path key = setUp(format, "key");
    CompiledCircuit circuit = CompiledCircuit.compile(CURVE, CIRCUIT);
    Witness valid = circuit.witness(CIRCUIT);
    var values = new ArrayList<>(LongStream.range(0, valid.size()).mapToObj(valid::get).toList());
    values.set(1, CURVE.fr().of(4));

    try (ProvingKey opened = open(key, format, circuit.shape());
        Prover prover = Prover.load(opened, DEVICE, Reuse.ONCE, new Timings())) {
      assertThatThrownBy(() -> prover.prove(Witness.of(CURVE, values), new Timings()))
          .isInstanceOf(FalseStatementException.class);
      assertThat(opened.isPrepared()).isTrue();
    }
  }

  @Test
  void rejectsCircuitWhoseRowsDifferFromTheKey() {
    Path key = directory.resolve("key");
    TestSetup.write(CompiledCircuit.compile(CURVE, CIRCUIT).shape(), KeyFormat.ZKEY, key, DEVICE);
    Shape otherA = CompiledCircuit.compile(CURVE, new Bits("matrix A", 2, 3)).shape();

    assertThatThrownBy(() -> KeyPreparation.write(otherA, KeyFormat.ZKEY, key, DEVICE, _ -> {}))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the terms of wire 1 in matrix A differ");
    assertThat(directory.toFile().list()).containsOnly("key");
  }

  private Path setUp(KeyFormat format, String name) {
    Path key = directory.resolve(name);
    Shape shape = CompiledCircuit.compile(CURVE, CIRCUIT).shape();
    TestSetup.writeWithPreparedFile(shape, format, key, DEVICE, _ -> {});
    return key;
  }

  private static ProvingKey open(Path file, KeyFormat format, Shape shape) {
    return format == KeyFormat.ZKEY ? Zkey.open(file) : Params.open(file, shape);
  }

  private static boolean proveAndGetIsPrepared(
      Path file, KeyFormat format, Shape shape, Witness witness) {
    try (ProvingKey key = open(file, format, shape);
        Prover prover = Prover.load(key, DEVICE, Reuse.ONCE, new Timings())) {
      prover.prove(witness, new Timings());
      return key.isPrepared();
    }
  }
}
