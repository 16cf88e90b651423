package grotto.circom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the npm packages that {@code .ci/run} installs. circom's output is never committed. */
public final class NodeTools {
  public static final String CURRENT_CIRCOM = "2.2.3";

  private NodeTools() {}

  /** Returns the {@code node_modules} with old compilers, circomlib, solc and the EVM. */
  public static Path findPackageDirectory() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(Path::of)
        .filter(directory -> Files.exists(directory.resolve("circom2")))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("circom2 is not on the PATH"))
        .resolve("../../circom-tests/node_modules")
        .normalize();
  }

  /** Runs a program, asserts that it succeeds, and returns its output. */
  public static String run(Path workingDirectory, Object... command) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
            .directory(workingDirectory.toFile())
            .redirectErrorStream(true);
    builder.environment().put("NODE_PATH", findPackageDirectory().toString());
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as(output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compiles {@code source} in {@code directory} and returns the generator's path. */
  public static Path compileCircuit(String release, Path directory, String source, String... flags)
      throws IOException {
    Files.writeString(directory.resolve("circuit.circom"), source);
    Object compiler =
        release.equals(CURRENT_CIRCOM)
            ? "circom2"
            : findPackageDirectory().resolve("circom-" + release + "/cli.js");
    run(
        directory,
        Stream.concat(List.of(compiler, "circuit.circom", "--wasm").stream(), Stream.of(flags))
            .toArray());
    return directory.resolve("circuit_js/circuit.wasm");
  }

  /** Returns the {@code .wtns} file that snarkjs computes. */
  public static Path calculateWithSnarkjs(Path wasm, String inputJson) throws IOException {
    Files.writeString(wasm.resolveSibling("input.json"), inputJson);
    run(wasm.getParent(), "snarkjs", "wtns", "calculate", wasm, "input.json", "expected.wtns");
    return wasm.resolveSibling("expected.wtns");
  }
}
