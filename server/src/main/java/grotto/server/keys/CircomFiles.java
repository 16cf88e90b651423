package grotto.server.keys;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** A {@code .zkey} and the files beside it, at one moment. An absent file's version is null. */
record CircomFiles(
    Path zkey,
    @Nullable FileVersion zkeyVersion,
    @Nullable FileVersion wasmVersion,
    @Nullable FileVersion symbolVersion) {
  /** Changes when a file is replaced or written. */
  record FileVersion(@Nullable Object inode, long size, FileTime lastModified) {}

  static CircomFiles stat(Path zkey) {
    return new CircomFiles(
        zkey,
        readVersion(zkey),
        readVersion(withExtension(zkey, ".wasm")),
        readVersion(withExtension(zkey, ".sym")));
  }

  Path wasm() {
    return withExtension(zkey, ".wasm");
  }

  Path symbols() {
    return withExtension(zkey, ".sym");
  }

  private static Path withExtension(Path file, String extension) {
    return file.resolveSibling(MoreFiles.getNameWithoutExtension(file) + extension);
  }

  private static @Nullable FileVersion readVersion(Path file) {
    try {
      BasicFileAttributes stat = Files.readAttributes(file, BasicFileAttributes.class);
      return stat.isRegularFile()
          ? new FileVersion(stat.fileKey(), stat.size(), stat.lastModifiedTime())
          : null;
    } catch (IOException _) {
      return null;
    }
  }
}
