package grotto.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.api.family.CircuitFamily;
import grotto.api.family.Statement;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.engine.Job;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Priority;
import grotto.prover.engine.Request;
import grotto.prover.engine.WitnessSource;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.setup.KeyPreparation;
import grotto.synthesis.CompiledCircuit;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Key files that are replaced, truncated or corrupted while the engine has them open. */
class KeyFileTest extends EngineFixture {
  @TempDir Path directory;

  private record SingleCircuitFamily(Shape shape) implements CircuitFamily {
    @Override
    public String name() {
      return "test";
    }

    @Override
    public List<String> listCircuits() {
      return List.of("product");
    }

    @Override
    public Shape compileShape(String circuit) {
      return shape;
    }

    @Override
    public String keyName(String circuit) {
      return circuit + ".params";
    }

    @Override
    public Statement read(byte[] request) {
      throw new UnsupportedOperationException();
    }
  }

  private Job submit(KeySource source) {
    return engine.submit(Request.of(source, (key, _) -> createWitness(key.curve())));
  }

  private static Witness createWitness(Curve curve) {
    return (curve == Curve.BN254 ? zkey : params).witness(11, 33);
  }

  private static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  @Test
  void keysOfOneCircuitInTwoDirectoriesAreSeparate() throws IOException {
    start(1);
    for (String name : List.of("test", "production")) {
      Path parameters = Files.createDirectory(directory.resolve(name));
      var key = ProductCircuitFixture.params(parameters.resolve("product.params"));
      var family = new SingleCircuitFamily(key.shape());
      assertProves(submit(KeySource.params(family, "product", parameters)), key, 11);
    }
    assertThat(engine.getStatus().keys()).hasSize(2);
  }

  @Test
  void nextJobUsesAReplacedKeyWhileARunningJobKeepsTheOldOne() throws IOException {
    start(1);
    var oldKey = ProductCircuitFixture.zkey(directory.resolve("key.zkey"));
    var newKey = ProductCircuitFixture.zkey(directory.resolve("new.zkey"));
    KeySource source = KeySource.zkey(oldKey.file);
    CountDownLatch replaced = new CountDownLatch(1);
    Job running =
        engine.submit(
            Request.of(
                source,
                (_, _) -> {
                  Waiting.pollCheckpointsUntil(replaced);
                  return oldKey.witness(11, 33);
                }));
    Waiting.waitUntil(running::hasStarted);
    rename(newKey.file, oldKey.file);
    Job next = submit(source);
    replaced.countDown();
    assertProves(running, oldKey, 11);
    assertProves(next, newKey, 11);
    assertThat(engine.getStatus().keys()).hasSize(1);

    Files.delete(oldKey.file);
    assertProves(submit(source), newKey, 11);
  }

  @Test
  void keyIsOpenedAgainWhenItsPreparedFileAppearsChangesOrDisappears() throws IOException {
    start(1);
    Path file = Files.copy(zkey.file, directory.resolve("key.zkey"));
    Path prepared = directory.resolve("key.zkey.prepared");
    AtomicInteger openCount = new AtomicInteger();
    KeySource source =
        KeySource.zkey(file)
            .withOpener(
                () -> {
                  openCount.incrementAndGet();
                  return zkey.key.opener().get();
                });
    submit(source).await();
    submit(source).await();
    assertThat(openCount).hasValue(1);
    Files.writeString(prepared, "first");
    submit(source).await();
    assertThat(openCount).hasValue(2);
    rename(Files.writeString(directory.resolve("next"), "other"), prepared);
    submit(source).await();
    assertThat(openCount).hasValue(3);
    Files.delete(prepared);
    submit(source).await();
    assertThat(openCount).hasValue(4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void wrongPreparedFileCostsNoJobAndNoDeviceFault(boolean hasC) throws IOException {
    start(1);
    Path file = Files.copy(zkey.file, directory.resolve("key.zkey"));
    Shape otherC =
        CompiledCircuit.compile(
                Curve.BN254,
                cs -> {
                  Variable product = cs.input(0);
                  cs.enforce(cs.secret(0), cs.secret(0), lc -> lc.add(2, product));
                })
            .shape();
    try (OpenDevice host = Backends.builder().build().openHost()) {
      KeyPreparation.write(otherC, KeyFormat.ZKEY, file, host.device(), _ -> {});
    }
    ProvingKey key = hasC ? Zkey.open(file, zkey.shape()) : Zkey.open(file);
    assertThat(key.isPrepared()).isTrue();
    KeySource source = new KeySource("key", () -> key);
    List<WitnessSource> partitions = zkey.request(1, 2, 3, 4).partitions();
    Job job = engine.submit(new Request("", source, partitions, Priority.NORMAL, null));
    assertProves(job, zkey, 1, 2, 3, 4);
    assertThat(key.isPrepared()).isFalse();
    assertThat(getDevice(0).faults()).isZero();
  }

  /** The fixture's sources have no file to watch, so the engine learns of it only by failing. */
  @Test
  void keyTruncatedAfterAValidProofFailsOnlyItsOwnJobs() throws IOException {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.reuse(Reuse.ONCE));
    var key = ProductCircuitFixture.zkey(directory.resolve("key.zkey"), 200);
    Path backup = Files.copy(key.file, directory.resolve("backup"));
    assertProves(engine.submit(key.request(11)), key, 11);
    try (RandomAccessFile file = new RandomAccessFile(key.file.toFile(), "rw")) {
      file.setLength(4096);
    }
    assertOnlyItsJobsFailUntilRestored(key.key, key, backup);
  }

  @Test
  void keyCorruptedAfterAValidProofFailsOnlyItsOwnJobs() throws IOException {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.reuse(Reuse.ONCE));
    var key = ProductCircuitFixture.zkey(directory.resolve("key.zkey"), 200);
    KeySource source = new KeySource("key", () -> Zkey.open(key.file, key.shape()));
    Path backup = Files.copy(key.file, directory.resolve("backup"));
    assertProves(submit(source), key, 11);
    // Two points of H are swapped. Both are valid, so only the proof shows the corruption.
    byte[] bytes = Files.readAllBytes(key.file);
    int pointBytes = Curve.BN254.g1().pointBytes();
    int contributionsBytes = 12 + 64 + 4;
    int lastPoint = bytes.length - contributionsBytes - pointBytes;
    try (RandomAccessFile file = new RandomAccessFile(key.file.toFile(), "rw")) {
      file.seek(lastPoint - pointBytes);
      file.write(bytes, lastPoint, pointBytes);
      file.write(bytes, lastPoint - pointBytes, pointBytes);
    }
    assertOnlyItsJobsFailUntilRestored(source, key, backup);
  }

  private void assertOnlyItsJobsFailUntilRestored(
      KeySource source, ProductCircuitFixture key, Path backup) throws IOException {
    for (int i = 0; i < 3; i++) {
      assertThatThrownBy(submit(source)::await)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining(key.file.getFileName().toString());
    }
    assertThat(getDevice(0).faults()).isZero();
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    rename(backup, key.file);
    assertProves(submit(source), key, 11);
  }
}
