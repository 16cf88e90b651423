package grotto.prover.format.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Maps or buffers binary inputs, and prefixes errors with the input's name. */
public final class InputFiles {
  /** The limit on an input that cannot be mapped: a stream, a pipe or an entry of a jar. */
  private static final long MAX_BUFFERED_BYTES = 1L << 32;

  private static final int CHUNK_BYTES = 1 << 16;

  /** An operation on an input. */
  @FunctionalInterface
  public interface IoSupplier<T> {
    /** Runs the operation. */
    T get() throws IOException;
  }

  /** Makes an input's bytes available for the lifetime of an arena. */
  @FunctionalInterface
  public interface Loader {
    /** Returns native or mapped memory. */
    MemorySegment load(Arena arena) throws IOException;
  }

  private InputFiles() {}

  /** Runs {@code operation}, reporting its failures as bad input prefixed with {@code name}. */
  public static <T> T withErrorContext(Object name, IoSupplier<T> operation) {
    try {
      return operation.get();
    } catch (BadInputException e) {
      throw new BadInputException(name + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new BadInputException(name + ": " + describeError(e), e);
    }
  }

  /** Parses a regular file, which is unmapped when {@code parser} returns. */
  public static <T> T read(Path file, Function<MemorySegment, T> parser) {
    return read(file, arena -> map(file, arena), parser);
  }

  /** Parses an input whose memory is freed when {@code parser} returns. */
  public static <T> T read(Object name, Loader loader, Function<MemorySegment, T> parser) {
    try (Arena arena = Arena.ofShared()) {
      return withErrorContext(name, () -> parser.apply(loader.load(arena)));
    }
  }

  /** Parses a regular file into an object that takes ownership of the mapping's arena. */
  public static <T> T open(Path file, BiFunction<MemorySegment, Arena, T> parser) {
    return open(file, arena -> map(file, arena), parser);
  }

  /** Parses an input into an object that takes ownership of the arena that holds it. */
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  public static <T> T open(Object name, Loader loader, BiFunction<MemorySegment, Arena, T> parser) {
    Arena arena = Arena.ofShared();
    try {
      return withErrorContext(name, () -> parser.apply(loader.load(arena), arena));
    } catch (RuntimeException | Error e) {
      arena.close();
      throw e;
    }
  }

  /** Maps a regular file, or buffers it if its file system, such as a jar's, cannot map. */
  public static MemorySegment map(Path file, Arena arena) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new BadInputException(
          attributes.isDirectory()
              ? "is a directory"
              : "is a pipe or device; save it to a file first");
    }
    if (!file.getFileSystem().equals(FileSystems.getDefault())) {
      try (InputStream in = Files.newInputStream(file)) {
        return buffer(in, arena);
      }
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
    }
  }

  /**
   * Copies a stream into native memory. If the first chunk matches no known format, the rest is not
   * read, since every parser rejects that chunk; so an endless device fails quickly.
   */
  public static MemorySegment buffer(InputStream in, Arena arena) throws IOException {
    byte[] chunk = in.readNBytes(CHUNK_BYTES);
    if (chunk.length < CHUNK_BYTES || !FileKind.hasKnownHeader(MemorySegment.ofArray(chunk))) {
      return arena.allocate(chunk.length, Long.BYTES).copyFrom(MemorySegment.ofArray(chunk));
    }
    try (Arena scratch = Arena.ofConfined()) {
      List<MemorySegment> chunks = new ArrayList<>();
      long size = 0;
      for (int length = chunk.length; length > 0; length = in.readNBytes(chunk, 0, CHUNK_BYTES)) {
        size += length;
        if (size > MAX_BUFFERED_BYTES) {
          throw new BadInputException(
              "exceeds the limit of 4 GiB for an input that cannot be mapped; save it to a file");
        }
        chunks.add(
            scratch.allocateFrom(JAVA_BYTE, MemorySegment.ofArray(chunk), JAVA_BYTE, 0, length));
      }
      MemorySegment content = arena.allocate(size, Long.BYTES);
      for (int i = 0; i < chunks.size(); i++) {
        content.asSlice((long) i * CHUNK_BYTES).copyFrom(chunks.get(i));
      }
      return content;
    }
  }

  /** Lets the system drop pages that will not be read again, so they stop counting as resident. */
  public static void releasePages(MemorySegment bytes) {
    if (bytes.isMapped()) {
      bytes.unload();
    }
  }

  /** Returns the reason for an I/O failure, without the file's name. */
  public static String describeError(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(e.getMessage());
    };
  }
}
