package grotto.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the packaged launcher, or any other program, isolated from the user's own settings. */
public final class Launcher {
  public static final Path ROOT = Path.of(System.getProperty("grotto.root"));
  public static final Path DISTRIBUTION = ROOT.resolve("app/target/grotto");
  public static final Path FIXTURES = Path.of(System.getProperty("grotto.fixtures"));
  public static final Path SHARED = Path.of(System.getProperty("grotto.shared"));
  private static final Path BUILD_DIRECTORY = ROOT.resolve("module-tests/target");
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  private final List<String> program;
  private final Map<String, String> environment = new HashMap<>();
  private Path workingDirectory = BUILD_DIRECTORY;

  /** The exit code and output of a finished process. */
  public record Result(int exitCode, String out, String err) {
    /** Asserts the exit code 0, and returns standard output. */
    public String succeeds() {
      assertThat(exitCode).as("%s", this).isZero();
      return out;
    }

    /** Asserts the exit code and a single line on standard error, and returns that line. */
    public String failsWith(int expected) {
      assertThat(exitCode).as("%s", this).isEqualTo(expected);
      assertThat(err).hasLineCount(1).startsWith("grotto: ").doesNotContain("internal error");
      return err.strip();
    }
  }

  private Launcher(List<String> program) {
    this.program = program;
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("XDG_CONFIG_HOME", BUILD_DIRECTORY.resolve("no-configuration").toString());
    environment.put("XDG_CACHE_HOME", BUILD_DIRECTORY.resolve("cache").toString());
    // A copy of the distribution may be deleted while its cache is still being created.
    environment.put("GROTTO_START_CACHE", "off");
  }

  public static Launcher grotto() {
    return program(DISTRIBUTION.resolve("bin/grotto")).with("GROTTO_START_CACHE", "on");
  }

  /** Names a program and its first arguments. */
  public static Launcher program(Object... command) {
    return new Launcher(Stream.of(command).map(String::valueOf).toList());
  }

  public Launcher in(Path directory) {
    workingDirectory = directory;
    return this;
  }

  public Launcher with(String variable, Object value) {
    environment.put(variable, value.toString());
    return this;
  }

  /** Describes the process without starting it, for a daemon or another long run. */
  public ProcessBuilder builder(Object... arguments) {
    List<String> command = new ArrayList<>(program);
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command).directory(workingDirectory.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GROTTO_"));
    builder.environment().putAll(environment);
    return builder;
  }

  /** Runs to the end, with nothing on standard input. */
  public Result run(Object... arguments) {
    try {
      Path out = Files.createTempFile(BUILD_DIRECTORY, "out", ".txt");
      Path err = Files.createTempFile(BUILD_DIRECTORY, "err", ".txt");
      Process process =
          builder(arguments).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        assertThat(process.waitFor(TIMEOUT)).as("%s ends", program).isTrue();
        return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
