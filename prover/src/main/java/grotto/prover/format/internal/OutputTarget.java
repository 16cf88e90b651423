package grotto.prover.format.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an output path refers to, after following symbolic links.
 *
 * @param isStream whether it is an open descriptor, pipe or device, which is written in place
 * @param standardStream this process's standard output or error, if the path names one
 */
record OutputTarget(Path path, boolean isStream, @Nullable FileDescriptor standardStream) {
  private static final int MAX_LINKS = 40;
  private static final Pattern DESCRIPTOR_DIRECTORY =
      Pattern.compile("/dev/fd|/proc/\\d+(/task/\\d+)?/fd");

  /**
   * Follows links one at a time, because {@code /dev/stdout} resolves to a regular file when the
   * shell redirects it, and renaming over that file would discard its content.
   */
  static OutputTarget resolve(Path name) throws IOException {
    if (Files.isDirectory(name)) {
      throw newException("it is a directory");
    }
    Path path = name.toAbsolutePath();
    for (int linkCount = 0; linkCount < MAX_LINKS; linkCount++) {
      Path directory = path.resolveSibling(".").toRealPath();
      path = directory.resolve(path.getFileName());
      if (DESCRIPTOR_DIRECTORY.matcher(directory.toString()).matches()) {
        return resolveDescriptor(path);
      }
      if (!Files.isSymbolicLink(path)) {
        return new OutputTarget(path, Files.exists(path) && !Files.isRegularFile(path), null);
      }
      path = directory.resolve(Files.readSymbolicLink(path));
    }
    throw newException("too many levels of symbolic links");
  }

  private static OutputTarget resolveDescriptor(Path path) throws IOException {
    // A descriptor that the shell did not open may be a jar that the JVM is reading.
    if (!Files.getPosixFilePermissions(path, NOFOLLOW_LINKS).contains(OWNER_WRITE)) {
      throw newException("the descriptor is not open for writing");
    }
    boolean isOwn =
        path.startsWith("/dev/fd") || path.startsWith(Path.of("/proc/self").toRealPath());
    FileDescriptor standardStream =
        switch (isOwn ? path.getFileName().toString() : "") {
          case "1" -> FileDescriptor.out;
          case "2" -> FileDescriptor.err;
          default -> null;
        };
    return new OutputTarget(path, true, standardStream);
  }

  /** Appends to a stream. Reopening a standard stream would not share the shell's file offset. */
  void append(InputStream content) throws IOException {
    if (standardStream != null) {
      content.transferTo(new FileOutputStream(standardStream));
      return;
    }
    try (OutputStream out = Files.newOutputStream(path, APPEND)) {
      content.transferTo(out);
    }
  }

  private static FileSystemException newException(String reason) {
    return new FileSystemException(null, null, reason);
  }
}
