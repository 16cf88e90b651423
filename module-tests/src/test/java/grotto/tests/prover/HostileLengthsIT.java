package grotto.tests.prover;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.prover.format.Params;
import grotto.prover.format.R1cs;
import grotto.prover.format.Wtns;
import grotto.prover.format.Zkey;
import grotto.tests.Launcher;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** No count in a file makes a reader allocate or loop before it is checked against the file. */
class HostileLengthsIT {
  private static final int[] HUGE = {1 << 27, -1};

  @Test
  @Timeout(120)
  void hugeCountsAreRejectedInLittleMemory(@TempDir Path tempDirectory) {
    String counts =
        Launcher.program(Path.of(System.getProperty("java.home"), "bin", "java"))
            .run(
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Sweep.class.getName(),
                Launcher.FIXTURES.resolve("circom/multiplier-bn254"),
                tempDirectory.resolve("corrupt"))
            .succeeds();
    assertThat(counts.lines().map(Integer::valueOf))
        .hasSize(4)
        .allMatch(rejectedCount -> rejectedCount > 20);
  }

  /** The most heap goes to JSON that is near the limits on both bytes and tokens. */
  @Test
  @Timeout(120)
  void theWorstJsonIsRejectedInLittleMemory(@TempDir Path tempDirectory) throws IOException {
    String text = "[" + ("\"" + "7".repeat(57) + "\",").repeat(1_200_000);
    Path huge = Files.writeString(tempDirectory.resolve("huge.json"), text);
    Launcher.Result result =
        Launcher.grotto().with("GROTTO_JAVA_OPTS", "-Xmx256m").run("verify", huge, huge, huge);
    assertThat(result.failsWith(2)).contains("huge.json: exceeds a limit");
  }

  /** Puts huge numbers at every fourth byte of each file, and prints how many were rejected. */
  static final class Sweep {
    private Sweep() {}

    public static void main(String[] args) throws IOException {
      Path valid = Path.of(args[0]);
      Path file = Path.of(args[1]);
      // Automatic arenas count against a limit as large as the heap.
      sweep(
          readBytes(valid, "witness.wtns"), LITTLE_ENDIAN, file, f -> Wtns.read(f, Arena.ofAuto()));
      sweep(
          readBytes(valid, "circuit.r1cs"), LITTLE_ENDIAN, file, f -> R1cs.read(f, Arena.ofAuto()));
      sweep(readBytes(valid, "circuit.zkey"), LITTLE_ENDIAN, file, Sweep::readKey);
      sweep(createVerifyingKey(), BIG_ENDIAN, file, Params::readVerifyingKey);
    }

    private static void sweep(byte[] valid, ByteOrder order, Path file, Consumer<Path> reader)
        throws IOException {
      reader.accept(Files.write(file, valid));
      int rejectedCount = 0;
      for (int offset = 0; offset + Integer.BYTES <= valid.length; offset += Integer.BYTES) {
        for (int count : HUGE) {
          Files.write(
              file, ByteBuffer.wrap(valid.clone()).order(order).putInt(offset, count).array());
          try {
            reader.accept(file);
          } catch (BadInputException _) {
            rejectedCount++;
          }
        }
      }
      System.out.println(rejectedCount);
    }

    private static void readKey(Path file) {
      try (var key = Zkey.open(file)) {
        key.shape();
      }
    }

    private static byte[] createVerifyingKey() {
      ByteBuffer bytes = ByteBuffer.allocate(4 * 96 + 3 * 192 + Integer.BYTES);
      for (char slot : "112212#1".toCharArray()) {
        if (slot == '#') {
          bytes.putInt(1);
          continue;
        }
        var group = slot == '1' ? Curve.BLS12_381.g1() : Curve.BLS12_381.g2();
        byte[] point = new byte[group.pointBytes()];
        new PointArray(group, PointArray.Layout.BIG_ENDIAN, MemorySegment.ofArray(point))
            .set(0, group.generator());
        bytes.put(point);
      }
      return bytes.array();
    }

    private static byte[] readBytes(Path directory, String name) throws IOException {
      return Files.readAllBytes(directory.resolve(name));
    }
  }
}
