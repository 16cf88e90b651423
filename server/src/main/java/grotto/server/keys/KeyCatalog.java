package grotto.server.keys;

import grotto.filecoin.circuit.CircuitId;
import grotto.prover.engine.KeySource;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The keys that clients may name: Filecoin's circuits and the operator's circom keys. */
public record KeyCatalog(FilecoinKeys filecoin, CircomKeys circom) {
  private static final Pattern ABSOLUTE_DIRECTORY =
      Pattern.compile("(?<![\\w./:])/(?:[\\w.+@~-]++/)++");

  /** Returns the key of either kind that has this name. */
  public Optional<KeySource> findSource(String name) {
    return CircuitId.parse(name)
        .map(filecoin::getSource)
        .or(() -> circom.find(name).map(CircomKey::source));
  }

  /** Removes the server's directories from {@code message}, leaving only file names. */
  public String redactPaths(String message) {
    List<String> prefixes =
        Stream.concat(Stream.of(filecoin.directory()), circom.streamDirectories())
            .filter(directory -> directory.getNameCount() > 0)
            .sorted(Comparator.comparingInt(Path::getNameCount).reversed())
            .map(directory -> directory + "/")
            .toList();
    String redacted = message;
    for (String prefix : prefixes) {
      redacted = redacted.replace(prefix, "");
    }
    return ABSOLUTE_DIRECTORY.matcher(redacted).replaceAll("");
  }
}
