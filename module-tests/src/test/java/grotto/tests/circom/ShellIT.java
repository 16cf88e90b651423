package grotto.tests.circom;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.Variable;
import grotto.api.curve.Curve;
import grotto.prover.format.R1cs;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Numbers;
import grotto.tests.Launcher;
import grotto.tests.Launcher.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The commands as a shell script uses them: default names, terminals, signals and full disks. */
@EnabledOnOs(OS.LINUX)
class ShellIT {
  private static final Path CIRCUIT = Launcher.FIXTURES.resolve("circom/domain-above-bn254");

  @TempDir Path tempDirectory;

  @BeforeEach
  void copyInputs() throws IOException {
    Files.copy(CIRCUIT.resolve("circuit.zkey"), tempDirectory.resolve("circuit_final.zkey"));
    for (String name : new String[] {"witness.wtns", "circuit.r1cs", "verification_key.json"}) {
      Files.copy(CIRCUIT.resolve(name), tempDirectory.resolve(name));
    }
  }

  private Result runShell(String script) {
    return Launcher.program("bash", "-ec", script)
        .with("PATH", Launcher.DISTRIBUTION.resolve("bin") + ":" + System.getenv("PATH"))
        .with("GROTTO_START_CACHE", "on")
        .with("TERM", "xterm")
        .in(tempDirectory)
        .run();
  }

  @Test
  void aScriptForSnarkjsRunsWithItsDefaultNames() {
    Result result = runShell("grotto groth16 prove; grotto groth16 verify");

    assertThat(result.succeeds()).contains("OK!");
    assertThat(result.err()).isEmpty();
    assertThat(tempDirectory.resolve("public.json"))
        .hasSameBinaryContentAs(CIRCUIT.resolve("public.json"));
  }

  @Test
  void aContainersLocaleAndAnotherCollectorAreAccepted() {
    String script =
        """
        name=$(printf 'cl\\303\\251.zkey'); mv circuit_final.zkey "$name"
        LC_ALL=C GROTTO_JAVA_OPTS=-XX:+UseSerialGC grotto info "$name"; rm "$name"
        """;

    assertThat(runShell(script).succeeds()).contains("a proving key");
  }

  @Test
  void aFullDiskIsNamedAndTheOldFileStays() throws IOException {
    Path old = Files.writeString(tempDirectory.resolve("old.zkey"), "old");

    assertThat(runShell("grotto prove circuit_final.zkey witness.wtns /dev/full").failsWith(3))
        .contains("/dev/full", "No space left");
    assertThat(runShell("grotto info witness.wtns >/dev/full").failsWith(3))
        .contains("standard output");
    assertThat(
            runShell("ulimit -f 8; GROTTO_START_CACHE=off grotto test-setup circuit.r1cs old.zkey")
                .failsWith(3))
        .contains("old.zkey: cannot be written");
    assertThat(old).hasContent("old");
    assertThat(tempDirectory.toFile().list()).hasSize(5);
  }

  @Test
  void aDirectoryThatEvenRootCannotWriteIsNamed() {
    assertThat(runShell("grotto test-setup circuit.r1cs /sys/test.zkey").failsWith(2))
        .contains("/sys/test.zkey: cannot be written");
  }

  @Test
  void ctrlCLeavesNoPartialFile() throws IOException {
    Circuit chain =
        cs -> {
          Variable power = cs.secret(3);
          for (int i = 0; i < 50_000; i++) {
            power = Numbers.multiply(cs, power, power);
          }
        };
    R1cs.write(
        tempDirectory.resolve("long.r1cs"), CompiledCircuit.compile(Curve.BN254, chain).shape());
    Files.writeString(
        Files.createDirectory(tempDirectory.resolve("out")).resolve("old.zkey"), "old");
    // A shell's background jobs ignore SIGINT, so env restores it.
    String script =
        """
        env --default-signal=INT grotto test-setup long.r1cs out/old.zkey &
        until [[ $(find out -name '*.partial' -size +0 2>/dev/null) ]]; do kill -0 $!; sleep 0.02; done
        kill -INT $!
        wait $!
        """;

    Result result = runShell(script);

    assertThat(result).isEqualTo(new Result(130, "", ""));
    assertThat(tempDirectory.resolve("out").toFile().list()).containsExactly("old.zkey");
    assertThat(tempDirectory.resolve("out/old.zkey")).hasContent("old");
  }

  @Test
  void aBarShowsOnATerminalAndIsErased() {
    // The command waits on the pipe until the bar has been seen, so no speed is assumed.
    String script =
        """
        mkfifo proof.json; cp "%s" public.json
        script -qefc 'grotto verify-batch verification_key.json proof.json' screen >/dev/null &
        until grep -qs Verifying screen; do kill -0 $!; sleep 0.05; done
        cat "%s" >proof.json
        wait $!; cat screen
        """
            .formatted(CIRCUIT.resolve("public.json"), CIRCUIT.resolve("proof.json"));

    assertThat(runShell(script).succeeds())
        .containsPattern("Verifying +0% \\[")
        .contains("\033[K\033[?7l\033[?7h\rOK! 1 valid");
  }

  @Test
  void noBarShowsInAPipe() {
    String script =
        """
        mkfifo proof.json; cp "%s" public.json
        grotto verify-batch verification_key.json proof.json &
        { sleep 1.5; cat "%s"; } >proof.json
        wait $!
        """
            .formatted(CIRCUIT.resolve("public.json"), CIRCUIT.resolve("proof.json"));

    assertThat(runShell(script)).isEqualTo(new Result(0, "OK! 1 valid proof(s)\n", ""));
  }
}
