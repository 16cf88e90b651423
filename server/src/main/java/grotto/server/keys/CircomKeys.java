package grotto.server.keys;

import grotto.api.BadInputException;
import grotto.filecoin.circuit.CircuitId;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.TestParameters;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The circom keys that the configuration names, and those in the key directory. Every lookup checks
 * the files, so a change takes effect with the next request. Thread-safe.
 */
public final class CircomKeys {
  private static final String EXTENSION = ".zkey";

  private final Map<String, Path> configuredFiles = new HashMap<>();
  private final Optional<Path> directory;
  private final TestParameters policy;
  private final Duration witnessTimeout;
  private final Map<String, CircomKey> currentVersions = new ConcurrentHashMap<>();

  /**
   * Checks the directory, and the header of each of {@code files}.
   *
   * @throws BadInputException if one is invalid, or a name belongs to a Filecoin circuit
   */
  public CircomKeys(
      Map<String, Path> files,
      Optional<Path> directory,
      TestParameters policy,
      Duration witnessTimeout) {
    files.forEach(
        (name, file) -> {
          if (CircuitId.parse(name).isPresent()) {
            throw new BadInputException("circom.keys: " + name + " is a Filecoin circuit's name");
          }
          Zkey.open(file).close();
          configuredFiles.put(name, file.toAbsolutePath());
        });
    if (directory.filter(path -> !Files.isDirectory(path) || !Files.isReadable(path)).isPresent()) {
      throw new BadInputException(
          "circom.directory: " + directory.get() + " is not a readable directory");
    }
    this.directory = directory.map(Path::toAbsolutePath);
    this.policy = policy;
    this.witnessTimeout = witnessTimeout;
  }

  public boolean isConfigured() {
    return !configuredFiles.isEmpty() || directory.isPresent();
  }

  /** Returns the current keys, sorted by name. */
  public List<CircomKey> listKeys() {
    SortedSet<String> names = new TreeSet<>(configuredFiles.keySet());
    if (directory.isPresent()) {
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(directory.get(), "*" + EXTENSION)) {
        for (Path file : files) {
          String fileName = file.getFileName().toString();
          names.add(fileName.substring(0, fileName.length() - EXTENSION.length()));
        }
      } catch (IOException | DirectoryIteratorException e) {
        throw new ServiceException(ErrorCode.INTERNAL, "cannot list circom.directory: " + e);
      }
    }
    currentVersions.keySet().retainAll(names);
    return names.stream().map(this::find).flatMap(Optional::stream).toList();
  }

  /** Returns the current version of the key with this name. */
  public Optional<CircomKey> find(String name) {
    Optional<CircomFiles> found =
        Optional.ofNullable(configuredFiles.get(name))
            .map(CircomFiles::stat)
            .or(() -> findInDirectory(name));
    if (found.isEmpty()) {
      currentVersions.remove(name);
    }
    return found.map(
        files ->
            currentVersions.compute(
                name,
                (_, cached) ->
                    cached != null && cached.files().equals(files)
                        ? cached
                        : new CircomKey(name, files, policy, witnessTimeout)));
  }

  /** Hidden files are excluded because copying tools use them for incomplete transfers. */
  private Optional<CircomFiles> findInDirectory(String name) {
    if (name.isEmpty()
        || name.startsWith(".")
        || name.contains("/")
        || CircuitId.parse(name).isPresent()) {
      return Optional.empty();
    }
    try {
      return directory
          .map(path -> CircomFiles.stat(path.resolve(name + EXTENSION)))
          .filter(files -> files.zkeyVersion() != null);
    } catch (InvalidPathException _) {
      return Optional.empty();
    }
  }

  Stream<Path> streamDirectories() {
    return Stream.concat(
        directory.stream(), configuredFiles.values().stream().map(file -> file.resolveSibling("")));
  }
}
