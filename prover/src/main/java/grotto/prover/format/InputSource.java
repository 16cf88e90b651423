package grotto.prover.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.InputFiles.IoSupplier;
import grotto.prover.format.internal.InputFiles.Loader;
import grotto.prover.format.internal.Json;
import grotto.prover.format.internal.PreparedFile;
import grotto.prover.groth16.ProvingKey;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a reader gets its bytes: a file, text, an array, a stream or a resource. Every source gets
 * the same checks. Its name prefixes error messages.
 */
public final class InputSource {
  private final String name;
  private final @Nullable Path file;
  private final IoSupplier<InputStream> opener;

  private InputSource(String name, @Nullable Path file, IoSupplier<InputStream> opener) {
    this.name = name;
    this.file = file;
    this.opener = opener;
  }

  /** Returns a source for a file or pipe, on any file system. */
  public static InputSource ofFile(Path file) {
    return new InputSource(file.toString(), file, () -> Files.newInputStream(file));
  }

  /** Returns a source whose content is {@code text}. */
  public static InputSource ofText(String text) {
    return ofBytes(text.getBytes(UTF_8));
  }

  /** Returns a source whose content is {@code bytes}, which must not change while it is read. */
  public static InputSource ofBytes(byte[] bytes) {
    return new InputSource("the input", null, () -> new ByteArrayInputStream(bytes));
  }

  /** Returns a source that can be read once. The caller closes {@code stream}. */
  public static InputSource ofStream(InputStream stream) {
    InputStream unowned =
        new FilterInputStream(stream) {
          @Override
          public void close() {}
        };
    return new InputSource("the input", null, () -> unowned);
  }

  /**
   * Returns a source for {@code owner.getResourceAsStream(name)}, such as a key inside a jar. In a
   * named module, the resource must be outside every package or in one opened to {@code
   * grotto.prover}.
   */
  public static InputSource ofResource(Class<?> owner, String name) {
    return new InputSource(
        name,
        null,
        () -> {
          InputStream stream = owner.getResourceAsStream(name);
          if (stream == null) {
            throw new NoSuchFileException(name);
          }
          return stream;
        });
  }

  /** Returns the same source with another name for error messages. */
  public InputSource named(String name) {
    return new InputSource(name, file, opener);
  }

  /** Returns the name. */
  @Override
  public String toString() {
    return name;
  }

  /**
   * Passes binary content to {@code parser}, and frees it afterwards. A {@code BadInputException}
   * gets this source's name as a prefix.
   */
  public <T> T read(Function<MemorySegment, T> parser) {
    return InputFiles.read(name, this::load, parser);
  }

  /** Parses binary content into an object that takes ownership of the arena. */
  <T> T open(BiFunction<MemorySegment, Arena, T> parser) {
    // A key is reopened after eviction, which a pipe does not allow.
    Path path = file;
    Loader loader = path == null ? this::load : arena -> InputFiles.map(path, arena);
    return InputFiles.open(name, loader, parser);
  }

  /** Opens a proving key, with the prepared file beside it if this source is a file. */
  ProvingKey openKey(BiFunction<MemorySegment, Arena, ProvingKey> parser) {
    ProvingKey key = open(parser);
    return file == null ? key : PreparedFile.attach(key, file);
  }

  <T> T readJson(Function<Json, T> parser) {
    return readStream(in -> parser.apply(Json.parse(in)));
  }

  <T> T readStream(StreamParser<T> parser) {
    return InputFiles.withErrorContext(
        name,
        () -> {
          try (InputStream in = opener.get()) {
            return parser.parse(in);
          }
        });
  }

  @FunctionalInterface
  interface StreamParser<T> {
    T parse(InputStream in) throws IOException;
  }

  private MemorySegment load(Arena arena) throws IOException {
    if (file != null && (Files.isRegularFile(file) || Files.isDirectory(file))) {
      return InputFiles.map(file, arena);
    }
    try (InputStream in = opener.get()) {
      return InputFiles.buffer(in, arena);
    }
  }
}
