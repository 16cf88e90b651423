package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.filecoin.ParameterFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --params}, as a picocli mixin. */
final class DirectoryOption {
  @Option(
      names = "--params",
      paramLabel = "DIR",
      description =
          "The parameter directory (default: $FIL_PROOFS_PARAMETER_CACHE, or else"
              + " /var/tmp/filecoin-proof-parameters).")
  private @Nullable Path directory;

  ParameterFiles files() {
    return new ParameterFiles(directory == null ? ParameterFiles.defaultFolder() : directory);
  }

  /** Creates a parameter directory and its parents, unless they exist. */
  static void create(Path directory) throws IOException {
    if (Files.exists(directory) && !Files.isDirectory(directory)) {
      throw new BadInputException(directory + ": is not a directory");
    }
    if (!Files.exists(directory)) {
      Files.createDirectories(directory);
    }
  }

  boolean isDefault() {
    return directory == null;
  }
}
