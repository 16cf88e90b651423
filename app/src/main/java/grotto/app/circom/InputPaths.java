package grotto.app.circom;

import grotto.api.BadInputException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Expands the directory arguments of a batch command. */
final class InputPaths {
  private InputPaths() {}

  /**
   * Returns the files, and those in the directories that match {@code glob}, once each and in
   * order.
   */
  static List<Path> expand(List<Path> paths, String glob) throws IOException {
    SortedSet<Path> files = new TreeSet<>();
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        int matchCount = 0;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path, glob)) {
          for (Path entry : entries) {
            files.add(entry);
            matchCount++;
          }
        }
        if (matchCount == 0) {
          throw new BadInputException(path + ": no file in this directory matches " + glob);
        }
      } else if (Files.exists(path)) {
        files.add(path);
      } else {
        throw new NoSuchFileException(path.toString());
      }
    }
    return List.copyOf(files);
  }
}
