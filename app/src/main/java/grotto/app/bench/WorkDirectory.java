package grotto.app.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import grotto.api.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A benchmark's directory: the user's, or a temporary one that is deleted on close. */
final class WorkDirectory implements AutoCloseable {
  private final Path path;
  private final boolean temporary;

  WorkDirectory(@Nullable Path keptDirectory) {
    temporary = keptDirectory == null;
    try {
      path =
          keptDirectory == null
              ? Files.createTempDirectory("grotto-bench")
              : Files.createDirectories(keptDirectory);
    } catch (IOException e) {
      throw new BadInputException("cannot create the directory " + e.getMessage(), e);
    }
    deleteIfInterrupted(path);
  }

  Path resolve(String name) {
    return deleteIfInterrupted(path.resolve(name));
  }

  private Path deleteIfInterrupted(Path file) {
    if (temporary) {
      file.toFile().deleteOnExit();
    }
    return file;
  }

  @Override
  public void close() {
    try {
      if (temporary) {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
