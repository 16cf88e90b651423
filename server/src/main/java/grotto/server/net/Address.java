package grotto.server.net;

import com.google.common.net.HostAndPort;
import grotto.api.BadInputException;
import grotto.api.internal.UserDirectories;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Unix socket or a TCP port, written as cuzk writes it. */
public record Address(SocketAddress socket) {
  private static final Path CUZK_SOCKET = Path.of("/run/curio/cuzk.sock");

  /** Parses {@code unix:///path}, or {@code host:port} after an optional {@code http(s)://}. */
  public static Address parse(String text) {
    if (text.startsWith("unix:")) {
      String path = text.replaceFirst("^unix:(//)?", "");
      if (!path.isEmpty()) {
        return ofUnixSocket(Path.of(path));
      }
    }
    HostAndPort parts = HostAndPort.fromString(text.replaceFirst("^https?://", ""));
    if (!parts.hasPort() || parts.getHost().isEmpty()) {
      throw new BadInputException("'" + text + "' is neither host:port nor unix:///path");
    }
    InetSocketAddress resolved = new InetSocketAddress(parts.getHost(), parts.getPort());
    if (resolved.isUnresolved()) {
      throw new BadInputException("unknown host '" + parts.getHost() + "'");
    }
    return new Address(resolved);
  }

  /**
   * Returns cuzk's socket if this user may write in its directory, or is a service that may make
   * the directory. Otherwise it returns a socket in a private directory.
   */
  public static Address findDefault() {
    String runtime = System.getenv().getOrDefault("XDG_RUNTIME_DIR", "");
    if (Files.isWritable(CUZK_SOCKET.resolveSibling(""))
        || (runtime.isEmpty() && Files.isWritable(Path.of("/run")))) {
      return ofUnixSocket(CUZK_SOCKET);
    }
    Path directory =
        runtime.isEmpty() ? UserDirectories.cache().resolve("run") : Path.of(runtime, "grotto");
    return ofUnixSocket(directory.resolve("grotto.sock"));
  }

  /** Returns where a daemon without settings most likely listens, whoever started it. */
  public static Address findRunningDaemon() {
    return Files.exists(CUZK_SOCKET) ? ofUnixSocket(CUZK_SOCKET) : findDefault();
  }

  /** Returns a peer's IP address. All peers of a Unix socket are "local". */
  public static String getHost(@Nullable SocketAddress peer) {
    return peer instanceof InetSocketAddress tcp ? tcp.getAddress().getHostAddress() : "local";
  }

  /** Returns this TCP address with another port. */
  public Address withPort(int port) {
    return new Address(new InetSocketAddress(((InetSocketAddress) socket).getAddress(), port));
  }

  private static Address ofUnixSocket(Path path) {
    return new Address(UnixDomainSocketAddress.of(path.toAbsolutePath()));
  }

  /** Returns the socket's file, if this is a Unix socket. */
  public Optional<Path> file() {
    return socket instanceof UnixDomainSocketAddress unix
        ? Optional.of(unix.getPath())
        : Optional.empty();
  }

  /** Returns whether only this machine can reach it. */
  public boolean isLocal() {
    return !(socket instanceof InetSocketAddress tcp) || tcp.getAddress().isLoopbackAddress();
  }

  @Override
  public String toString() {
    return socket instanceof InetSocketAddress tcp
        ? HostAndPort.fromParts(tcp.getHostString(), tcp.getPort()).toString()
        : "unix://" + socket;
  }
}
