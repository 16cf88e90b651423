package grotto.tests.circom;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Input that exceeds a limit is rejected, and a huge key is used, in a heap of 256 MiB. */
@Timeout(60)
class SmallHeapIT {
  private static final Path CIRCUIT = Launcher.FIXTURES.resolve("circom/multiplier-bn254");
  private static final Path KEY = CIRCUIT.resolve("circuit.zkey");
  private static final Path VK = CIRCUIT.resolve("verification_key.json");
  private static final Path PROOF = CIRCUIT.resolve("proof.json");
  private static final long HOLE = 5L << 30;

  @TempDir Path tempDirectory;

  private Launcher.Result grotto(Object... arguments) {
    return Launcher.grotto().with("GROTTO_JAVA_OPTS", "-Xmx256m").in(tempDirectory).run(arguments);
  }

  private Path writeJson(String content) throws IOException {
    return Files.writeString(tempDirectory.resolve("odd.json"), content);
  }

  /** Writes a sparse file that has some bytes before a hole of 5 GiB, and others after it. */
  private Path writeSparseFile(String name, ByteBuffer before, ByteBuffer after)
      throws IOException {
    Path path = tempDirectory.resolve(name);
    try (FileChannel file = FileChannel.open(path, CREATE_NEW, WRITE)) {
      file.write(after, file.write(before) + HOLE);
    }
    return path;
  }

  private Path writeSparseFile(String name, byte... start) throws IOException {
    return writeSparseFile(name, ByteBuffer.wrap(start), ByteBuffer.allocate(1));
  }

  @Test
  void aKeyWhoseSectionsStartBeyondFourGibibytesProves() throws IOException {
    ByteBuffer key = ByteBuffer.wrap(Files.readAllBytes(KEY)).order(LITTLE_ENDIAN);
    ByteBuffer start = ByteBuffer.allocate(24).order(LITTLE_ENDIAN);
    start.putLong(key.getLong()).putInt(key.getInt() + 1).putInt(99).putLong(HOLE).flip();

    grotto("prove", writeSparseFile("huge.zkey", start, key), CIRCUIT.resolve("witness.wtns"))
        .succeeds();
    grotto("verify", VK).succeeds();
  }

  @Test
  void countsThatTheFileCannotHoldAreRejected() throws IOException {
    byte[] witness = Files.readAllBytes(CIRCUIT.resolve("witness.wtns"));
    ByteBuffer.wrap(witness).order(LITTLE_ENDIAN).putInt(60, Integer.MAX_VALUE);
    Path wires = Files.write(tempDirectory.resolve("odd.wtns"), witness);

    assertThat(grotto("check", CIRCUIT.resolve("circuit.r1cs"), wires).failsWith(2))
        .contains("odd.wtns");
  }

  @Test
  void jsonThatIsTooLongOrDeepIsRejected() throws IOException {
    for (String json :
        new String[] {
          "[".repeat(1 << 20),
          "[" + "1,".repeat(20 << 20) + "1]",
          "[\"" + "9".repeat(40 << 20) + "\"]"
        }) {
      assertThat(grotto("verify", VK, writeJson(json), PROOF).failsWith(2))
          .contains("odd.json", "limit");
    }
  }

  @Test
  void aHugeGeneratorOrConfigurationIsRejected() throws IOException {
    Path wasm = writeSparseFile("huge.wasm", (byte) 0, (byte) 'a', (byte) 's', (byte) 'm');

    assertThat(grotto("witness", wasm).failsWith(2)).contains("256 MiB", ".wtns");
    assertThat(grotto("verify", "--config", writeSparseFile("huge.toml")).failsWith(2))
        .contains("1 MiB");
  }

  @Test
  @Tag("shared")
  void anInputThatIsTooLongOrDeepIsRejected() throws IOException {
    Path wasm = Launcher.SHARED.resolve("fixtures/circom/multiplier-bn254/circuit.wasm");

    assertThat(grotto("witness", wasm, writeSparseFile("huge.json")).failsWith(2))
        .contains("1 GiB");
    assertThat(grotto("witness", wasm, writeJson("{\"a\":" + "[".repeat(1 << 20))).failsWith(2))
        .contains("limit");
    assertThat(
            grotto("witness", wasm, writeJson("{\"a\":" + "9".repeat(40 << 20) + "}")).failsWith(2))
        .contains("limit");
  }
}
