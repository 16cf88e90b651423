package grotto.prover.engine;

import grotto.api.family.CircuitFamily;
import grotto.prover.format.Params;
import grotto.prover.format.Zkey;
import grotto.prover.format.internal.PreparedFile;
import grotto.prover.groth16.ProvingKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where an engine gets a proving key. Sources with the same name and file share one loaded key. The
 * engine closes the key when it evicts it.
 *
 * @param name names the key in status, logs and {@link Engine#evict}
 * @param file the file that {@code opener} reads, if known. When it or its prepared file changes,
 *     the next job opens the key again
 * @param opener opens the key, each time it is needed and not resident
 */
public record KeySource(String name, @Nullable Path file, Supplier<ProvingKey> opener) {
  private record FileIdentity(@Nullable Object fileKey, long size, FileTime lastModified) {}

  /** The identities of a key's files; null stands for a file that cannot be read. */
  record Version(@Nullable FileIdentity key, @Nullable FileIdentity prepared) {
    /** A resident key keeps serving while its file is absent. */
    boolean replaces(Version resident) {
      return key != null && !equals(resident);
    }
  }

  public KeySource {
    file = file == null ? null : file.toAbsolutePath();
  }

  /** Names a key that has no file to watch. */
  public KeySource(String name, Supplier<ProvingKey> opener) {
    this(name, null, opener);
  }

  /** Names a snarkjs key by its path. */
  public static KeySource zkey(Path file) {
    return new KeySource(file.toString(), file, () -> Zkey.open(file));
  }

  /** Names a key by its circuit, whose parameter file is in {@code directory}. */
  public static KeySource params(CircuitFamily family, String circuit, Path directory) {
    Path file = directory.resolve(family.keyName(circuit));
    return new KeySource(circuit, file, () -> Params.open(file, family.compileShape(circuit)));
  }

  /** Returns this source with another name. */
  public KeySource withName(String name) {
    return new KeySource(name, file, opener);
  }

  /** Returns this source with another way to open the same file. */
  public KeySource withOpener(Supplier<ProvingKey> opener) {
    return new KeySource(name, file, opener);
  }

  boolean isSameKey(KeySource other) {
    return name.equals(other.name) && Objects.equals(file, other.file);
  }

  Version readVersion() {
    return file == null
        ? new Version(null, null)
        : new Version(readIdentity(file), readIdentity(PreparedFile.pathFor(file)));
  }

  private static @Nullable FileIdentity readIdentity(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return new FileIdentity(
          attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
    } catch (IOException unreadable) {
      return null;
    }
  }
}
