package grotto.tests.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Runs javac and jar in the test's JVM. */
final class JdkTools {
  private JdkTools() {}

  static void run(String tool, Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .as("exit code of %s", tool)
        .isZero();
  }

  static Path createJar(Path jar, Path classes) {
    run("jar", "--create", "--file", jar, "-C", classes, ".");
    return jar;
  }
}
