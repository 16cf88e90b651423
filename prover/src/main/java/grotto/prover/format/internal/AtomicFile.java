package grotto.prover.format.internal;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * An output file that appears complete and durable, or not at all. Bytes go to a temporary file in
 * the same directory, which {@link #commit} renames and which {@link #close}, or JVM exit,
 * otherwise deletes. A standard stream, pipe or device is instead appended to on commit.
 */
public final class AtomicFile implements AutoCloseable {
  private static final int MAX_WRITE_BYTES = 1 << 26;
  private static final Set<PosixFilePermission> OWNER_ONLY = Set.of(OWNER_READ, OWNER_WRITE);

  private final Path name;
  private final OutputTarget target;
  private final Path temporaryFile;
  private final FileChannel channel;

  private AtomicFile(Path name, boolean isPrivate) throws IOException {
    this.name = name;
    target = OutputTarget.resolve(name);
    String temporaryName =
        ".grotto-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".partial";
    if (target.isStream()) {
      temporaryFile = Path.of(System.getProperty("java.io.tmpdir"), temporaryName);
      channel = open(temporaryFile, Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE), true);
      return;
    }
    temporaryFile = target.path().resolveSibling(temporaryName);
    boolean inheritsMode = !isPrivate && isPosix(name) && Files.exists(target.path());
    channel = open(temporaryFile, Set.of(CREATE_NEW, READ, WRITE), isPrivate || inheritsMode);
    TemporaryFiles.register(temporaryFile);
    try {
      if (inheritsMode) {
        Files.setPosixFilePermissions(temporaryFile, Files.getPosixFilePermissions(target.path()));
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /**
   * Starts a file, which keeps the permissions of any that it replaces. Call this before expensive
   * work, to fail early.
   *
   * @throws BadInputException if its directory is missing or unwritable
   */
  public static AtomicFile create(Path file) {
    return create(file, false);
  }

  private static AtomicFile create(Path file, boolean isPrivate) {
    try {
      return new AtomicFile(file, isPrivate);
    } catch (IOException e) {
      throw new BadInputException(formatError(file, InputFiles.describeError(e)), e);
    }
  }

  /** Like {@link #create}, for secrets: the file has mode 0600 from its first byte. */
  public static AtomicFile createPrivate(Path file) {
    return create(file, true);
  }

  /** Returns whether {@code file} is a standard stream, pipe or device. */
  public static boolean isStream(Path file) {
    try {
      return OutputTarget.resolve(file).isStream();
    } catch (IOException _) {
      return false;
    }
  }

  /** Writes a complete file. */
  public static void write(Path file, byte[] content) {
    try (AtomicFile out = create(file)) {
      out.write(0, content);
      out.commit();
    }
  }

  /** Writes {@code bytes} at {@code position}. */
  public void write(long position, byte[] bytes) {
    write(position, MemorySegment.ofArray(bytes));
  }

  /**
   * Writes {@code bytes} at {@code position}. Threads may write concurrently.
   *
   * @throws BackendException if the disk is full or fails
   */
  public void write(long position, MemorySegment bytes) {
    try {
      for (long written = 0; written < bytes.byteSize(); ) {
        long length = Math.min(MAX_WRITE_BYTES, bytes.byteSize() - written);
        ByteBuffer chunk = bytes.asSlice(written, length).asByteBuffer();
        written += channel.write(chunk, position + written);
      }
    } catch (IOException e) {
      throw newBackendException(e);
    }
  }

  /**
   * Fails early if the file system cannot hold {@code bytes}.
   *
   * @throws BackendException with the required and available sizes
   */
  public void requireFreeSpace(long bytes) {
    long available;
    try {
      FileStore store = Files.getFileStore(temporaryFile.resolveSibling("."));
      available = store.getTotalSpace() > 0 ? store.getUsableSpace() : Long.MAX_VALUE;
    } catch (IOException _) {
      return; // Unknown; a write reports a full disk.
    }
    if (available < bytes) {
      throw new BackendException(
          formatError(
              name, "it needs " + bytes + " bytes and the disk has " + available + " free"));
    }
  }

  /** Extends the file to {@code size} bytes and maps it. Close the arena before {@link #commit}. */
  public MemorySegment map(long size, Arena arena) {
    try {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, size, arena);
    } catch (IOException e) {
      throw newBackendException(e);
    }
  }

  /** Parses what has been written, before {@link #commit}; a stream cannot be read afterwards. */
  public <T> T readBack(Function<MemorySegment, T> parser) {
    try (Arena mapping = Arena.ofShared()) {
      return parser.apply(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), mapping));
    } catch (IOException e) {
      throw newBackendException(e);
    }
  }

  /** Flushes the file and renames it over the target. */
  public void commit() {
    try {
      if (target.isStream()) {
        target.append(Channels.newInputStream(channel));
        return;
      }
      channel.force(true);
      channel.close();
      Files.move(temporaryFile, target.path(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw newBackendException(e);
    }
    try (FileChannel directory = FileChannel.open(target.path().resolveSibling("."))) {
      directory.force(true);
    } catch (IOException _) {
      // Some file systems cannot open or flush a directory; the rename is still atomic.
    }
  }

  /** Deletes what was written, unless it was committed. */
  @Override
  public void close() {
    try {
      channel.close();
      Files.deleteIfExists(temporaryFile);
    } catch (IOException e) {
      throw newBackendException(e);
    } finally {
      TemporaryFiles.unregister(temporaryFile);
    }
  }

  private static FileChannel open(Path file, Set<OpenOption> options, boolean isPrivate)
      throws IOException {
    return isPrivate && isPosix(file)
        ? FileChannel.open(file, options, PosixFilePermissions.asFileAttribute(OWNER_ONLY))
        : FileChannel.open(file, options);
  }

  private static boolean isPosix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private BackendException newBackendException(IOException e) {
    return new BackendException(formatError(name, InputFiles.describeError(e)), e);
  }

  private static String formatError(Path file, String reason) {
    return file + ": cannot be written: " + reason;
  }
}
