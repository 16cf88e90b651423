package grotto.app.circom;

import com.google.common.io.MoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The file of signal names, as a picocli mixin. */
final class SymbolsOption {
  @Option(
      names = "--sym",
      paramLabel = "FILE",
      description = "Signal names, from 'circom --sym' (default: where circom writes it).")
  @Nullable Path file;

  /**
   * Returns the file that was named, or the {@code c.sym} of {@code c.r1cs} or {@code c_js/c.wasm}.
   */
  Optional<Path> findFile(Path circuit) {
    String name = MoreFiles.getNameWithoutExtension(circuit);
    Path directory = circuit.toAbsolutePath().resolve("..").normalize();
    Path parent =
        directory.endsWith(name + "_js") ? directory.resolve("..").normalize() : directory;
    return Optional.ofNullable(file)
        .or(
            () ->
                Stream.of(directory, parent)
                    .map(candidate -> candidate.resolve(name + ".sym"))
                    .filter(Files::isRegularFile)
                    .findFirst());
  }
}
