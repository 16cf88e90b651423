package grotto.tests.platform;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import grotto.tests.Launcher.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Exit codes, signals, streams and locales across the launcher script. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 5, unit = MINUTES)
class LauncherIT {
  private static final Path CIRCUIT = Launcher.FIXTURES.resolve("circom/multiplier-bn254");
  private static final Path SCRIPT = Launcher.DISTRIBUTION.resolve("bin/grotto");

  @TempDir Path tempDirectory;

  @ParameterizedTest
  @ValueSource(strings = {"verify", "serve"})
  void jvmThatCannotStartExitsWith3(String command) {
    Result result = Launcher.grotto().with("GROTTO_JAVA_OPTS", "-Xmx1k").run(command, "--help");

    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("grotto: the JVM", "Too small maximum heap");
  }

  @Test
  void falseStatementFromStandardInputExitsWith1() {
    String script = "echo '[\"1\"]' | \"$0\" verify verification_key.json /dev/stdin proof.json";

    assertThat(Launcher.program("bash", "-c", script, SCRIPT).in(CIRCUIT).run().exitCode())
        .isEqualTo(1);
  }

  @Test
  void collectorInJavaOptionsReplacesTheDefault() {
    Launcher.program(SCRIPT).with("_JAVA_OPTIONS", "-XX:+UseSerialGC").run("--version").succeeds();
  }

  @ParameterizedTest
  @CsvSource({"xx_XX.UTF-8, ''", "C.UTF-8, xx_XX.UTF-8", "C, ''"})
  void nonAsciiPathOpensInAnAsciiOrMissingLocale(String language, String timeLocale) {
    String script =
        "name=$'cl\\303\\251'; cp \"$1\" $name; \"$0\" info $name; status=$?; rm $name; exit $status";
    Launcher shell =
        Launcher.program("bash", "-c", script, SCRIPT, CIRCUIT.resolve("circuit.zkey"))
            .with("LC_ALL", "")
            .with("LC_CTYPE", "")
            .with("LANG", language)
            .with("LC_TIME", timeLocale);

    Result result = shell.in(tempDirectory).run();

    assertThat(result.succeeds()).contains("a proving key");
    assertThat(result.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "HUP, 129", "KILL, 137"})
  void signalToTheLauncherEndsTheJvm(String signal, int expectedExitCode) throws Exception {
    Path pipe = tempDirectory.resolve("proof.json");
    Launcher.program("mkfifo", pipe).run().succeeds();
    Process launcher =
        Launcher.program("env", "--default-signal", SCRIPT)
            .in(CIRCUIT)
            .builder("verify", "verification_key.json", "public.json", pipe)
            .start();
    // Opening returns when the JVM reads the pipe, on which it then blocks.
    try (OutputStream _ = Files.newOutputStream(pipe)) {
      ProcessHandle jvm = launcher.children().findFirst().orElseThrow();
      Launcher.program("bash", "-c", "kill -" + signal + " " + launcher.pid()).run().succeeds();

      assertThat(launcher.waitFor()).isEqualTo(expectedExitCode);
      while (isRunning(jvm)) {
        Thread.sleep(20);
      }
    } finally {
      launcher.destroyForcibly();
    }
  }

  /** An orphan stays a zombie, which has no command, if the container's init does not reap it. */
  private static boolean isRunning(ProcessHandle process) {
    return process.info().command().isPresent();
  }

  @Test
  void serviceHasTheVectorModuleWithoutInternalsOrWarnings() throws IOException {
    Path log = tempDirectory.resolve("modules.log");
    Result result =
        Launcher.grotto()
            .with("GROTTO_JAVA_OPTS", "-Xlog:module*=debug:file=" + log)
            .run("serve", "--no-such-option");

    assertThat(result.failsWith(2)).contains("--no-such-option");
    assertThat(Files.readString(log))
        .contains("jdk.incubator.vector location")
        .doesNotContainPattern("jdk/internal/module in module java.base .* grotto");
  }

  @Test
  void commandLoadsTheVectorModuleOnFirstUse() {
    Object[] benchmark =
        "bench msm --backend cpu --curves bn254 --sizes 2^17 --runs 1 --seconds 0".split(" ");
    Result result = Launcher.grotto().with("GROTTO_JAVA_OPTS", "-Xlog:module+load").run(benchmark);

    assertThat(result.succeeds()).containsSubsequence("# cpu", "jdk.incubator.vector location");
    assertThat(result.err()).isEmpty();
  }
}
