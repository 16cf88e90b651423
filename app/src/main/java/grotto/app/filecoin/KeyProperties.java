package grotto.app.filecoin;

import grotto.api.BadInputException;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.PublishedDigests;
import grotto.filecoin.PublishedFile;
import grotto.filecoin.circuit.CircuitId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The Filecoin properties that {@code grotto info} prints for a {@code .params} or {@code .vk}. */
public final class KeyProperties {
  /** A verifying key alone is smaller than this, and every circuit's proving key is larger. */
  private static final long MAX_VERIFYING_KEY_BYTES = 4 << 20;

  private KeyProperties() {}

  /**
   * Adds the file's circuit, and whether its key is the network's.
   *
   * @param checksum whether to compare all of the file with its published digest, not just the key
   * @throws BadInputException if the whole file was compared and differs
   */
  public static void add(Path file, boolean checksum, Map<String, Object> properties)
      throws IOException {
    Optional<CircuitId> production = PublishedDigests.productionCircuit(file);
    Optional<CircuitId> known = production.or(() -> ParameterFiles.circuitOf(file));
    known.ifPresent(circuit -> properties.put("filecoin circuit", circuit.toString()));
    properties.put(
        "filecoin key",
        production.isPresent()
            ? "production: the verifying key has its published digest"
            : "not a production key; the chain rejects its proofs");
    if (checksum) {
      CircuitId circuit =
          known.orElseThrow(() -> new BadInputException(file + ": has no published digest"));
      String expected =
          Files.size(file) > MAX_VERIFYING_KEY_BYTES
              ? PublishedFile.params(circuit).digest()
              : PublishedFile.verifyingKey(circuit).digest();
      String actual = PublishedDigests.digest(file, _ -> {});
      if (!actual.equals(expected)) {
        throw new BadInputException(
            "%s: has the digest %s, but the published one is %s".formatted(file, actual, expected));
      }
      properties.put("filecoin digest", actual + ", as published");
    }
  }
}
