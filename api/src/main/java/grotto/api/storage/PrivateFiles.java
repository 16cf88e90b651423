package grotto.api.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;

/** Files that only this process's user can modify. Non-POSIX file systems are not checked. */
final class PrivateFiles {
  private PrivateFiles() {}

  /**
   * Creates {@code directory} if necessary, and sets its mode to 0700.
   *
   * @throws AccessDeniedException if another user owns it
   */
  static void createDirectory(Path directory) throws IOException {
    Files.createDirectories(directory);
    if (isPosix(directory)) {
      requireOwned(directory, Files.getOwner(directory));
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
    }
  }

  /**
   * Reads the regular file {@code name} in {@code directory}.
   *
   * @throws AccessDeniedException if another user owns or can write the file or the directory
   */
  static byte[] readFile(Path directory, String name) throws IOException {
    Path file = directory.resolve(name);
    if (!isPosix(directory)) {
      return Files.readAllBytes(file);
    }
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
      if (stream instanceof SecureDirectoryStream<Path> open) {
        // Access through the open descriptor defeats a rename of the directory after the check.
        var view = PosixFileAttributeView.class;
        requirePrivate(
            file,
            open.getFileAttributeView(view).readAttributes(),
            open.getFileAttributeView(file.getFileName(), view, NOFOLLOW_LINKS).readAttributes());
        try (InputStream in =
            Channels.newInputStream(open.newByteChannel(file.getFileName(), Set.of(READ)))) {
          return in.readAllBytes();
        }
      }
    }
    requirePrivate(
        file,
        Files.readAttributes(directory, PosixFileAttributes.class),
        Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS));
    return Files.readAllBytes(file);
  }

  private static void requirePrivate(
      Path path, PosixFileAttributes directory, PosixFileAttributes file) throws IOException {
    if (!file.isRegularFile() || isWritableByOthers(directory) || isWritableByOthers(file)) {
      throw new AccessDeniedException(path.toString(), null, "not a private regular file");
    }
    requireOwned(path, directory.owner());
    requireOwned(path, file.owner());
  }

  private static boolean isWritableByOthers(PosixFileAttributes attributes) {
    return attributes.permissions().contains(GROUP_WRITE)
        || attributes.permissions().contains(OTHERS_WRITE);
  }

  private static void requireOwned(Path path, UserPrincipal owner) throws IOException {
    if (!owner.equals(findCurrentUser())) {
      throw new AccessDeniedException(path.toString(), null, "owned by user " + owner.getName());
    }
  }

  /** A container's user often has no name, so procfs is preferred. */
  private static UserPrincipal findCurrentUser() throws IOException {
    Path process = Path.of("/proc/self");
    return Files.exists(process)
        ? Files.getOwner(process)
        : FileSystems.getDefault()
            .getUserPrincipalLookupService()
            .lookupPrincipalByName(System.getProperty("user.name"));
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
