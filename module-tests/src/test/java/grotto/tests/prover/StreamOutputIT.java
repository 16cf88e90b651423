package grotto.tests.prover;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Outputs that are standard streams, descriptors and pipes. */
@EnabledOnOs(OS.LINUX)
class StreamOutputIT {
  private static final Path CIRCUIT = Launcher.FIXTURES.resolve("circom/multiplier-bn254");

  @TempDir Path tempDirectory;

  @Test
  void redirectedDescriptorsAreWrittenInPlace() throws IOException {
    runShell(
            """
        { echo before; grotto export vk "$C/circuit.zkey" /dev/stdout; echo after; } > truncated
        echo before > appended
        ln -s /dev/fd/7 link
        grotto export vk "$C/circuit.zkey" link 7>> appended
        rm link
        """)
        .succeeds();

    String key = Files.readString(CIRCUIT.resolve("verification_key.json"));
    assertThat(tempDirectory.resolve("truncated")).hasContent("before\n" + key + "after\n");
    assertThat(tempDirectory.resolve("appended")).hasContent("before\n" + key);
  }

  @Test
  void aDescriptorThatIsOpenForReadingIsRejected() throws IOException {
    Path input = Files.writeString(tempDirectory.resolve("input"), "unchanged");

    assertThat(runShell("grotto export vk \"$C/circuit.zkey\" /dev/stdin < input").failsWith(2))
        .contains("not open for writing");
    assertThat(input).hasContent("unchanged");
  }

  @Test
  void pipesHoldOnlyTheOutputAndAreReadable() {
    runShell(
            """
        grotto test-setup "$C/circuit.r1cs" /dev/stdout | cat > key.zkey
        cat "$C/witness.wtns" | grotto prove key.zkey /dev/stdin proof.json /dev/stdout | cat > public.json
        """)
        .succeeds();

    assertThat(tempDirectory.resolve("public.json"))
        .hasSameBinaryContentAs(CIRCUIT.resolve("public.json"));
  }

  private Launcher.Result runShell(String script) {
    return Launcher.program("bash", "-eo", "pipefail", "-c", script)
        .with("PATH", Launcher.DISTRIBUTION.resolve("bin") + ":" + System.getenv("PATH"))
        .with("C", CIRCUIT)
        .in(tempDirectory)
        .run();
  }
}
