package grotto.server.net;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import grotto.api.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** An exclusive lock on a Unix socket's path, which is released when its process dies. */
public final class SocketFile implements Closeable {
  private static final int TYPE_MASK = 0xf000;
  private static final int SOCKET_TYPE = 0xc000;

  private final Path path;
  private final FileChannel lock;

  private SocketFile(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /**
   * Makes the path free to bind: creates its directory, for this user only, and removes a stale
   * socket.
   */
  public static SocketFile claim(Path path) throws IOException {
    Path directory = path.resolveSibling("");
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    // Two daemons that start together would both find the old socket stale.
    FileChannel lock = FileChannel.open(Path.of(path + ".lock"), CREATE, WRITE, NOFOLLOW_LINKS);
    try {
      if (lock.tryLock() == null) {
        throw newInUseException();
      }
      removeIfStale(path);
      return new SocketFile(path, lock);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private static void removeIfStale(Path path) throws IOException {
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      return;
    }
    if (((int) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) & TYPE_MASK) != SOCKET_TYPE) {
      throw new BadInputException(path + " exists and is not a socket");
    }
    try (SocketChannel _ = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      throw newInUseException();
    } catch (ConnectException _) {
      Files.delete(path);
    }
  }

  private static BindException newInUseException() {
    return new BindException("it is in use by a running daemon");
  }

  /** Removes other users' permissions. The umask determines the group's. */
  public void restrictPermissions() throws IOException {
    Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(path);
    permissions.removeAll(PosixFilePermissions.fromString("------rwx"));
    Files.setPosixFilePermissions(path, permissions);
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Files.deleteIfExists(path);
    }
  }
}
