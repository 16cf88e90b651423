package grotto.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A command run inside the test's own JVM, which is far quicker than the launcher. */
record Run(int exitCode, String out, String err) {
  static final Path FIXTURES = Path.of(System.getProperty("grotto.fixtures"));
  static final Path SHARED = Path.of(System.getProperty("grotto.shared"), "fixtures");
  static final Path MULTIPLIER = FIXTURES.resolve("circom/multiplier-bls12-381");

  static Run grotto(Object... arguments) {
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      int exitCode = Main.run(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
      return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
  }

  /** Runs a program from the PATH, with both its streams as {@code out}. */
  static Run tool(Path directory, Object... command) throws IOException {
    Process process =
        new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Run(process.onExit().join().exitValue(), out, "");
  }

  /** Asserts the exit code 0, and returns standard output. */
  String succeeds() {
    assertThat(exitCode).as("%s", this).isZero();
    return out;
  }

  /** Asserts the exit code and a single line on standard error, and returns that line. */
  String failsWith(int expected) {
    assertThat(exitCode).as("%s", this).isEqualTo(expected);
    assertThat(err).hasLineCount(1).startsWith("grotto: ").doesNotContain("Exception");
    return err.strip();
  }
}
