package grotto.filecoin;

import com.google.common.base.Splitter;
import grotto.filecoin.circuit.CircuitId;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * An entry of the manifests of rust-fil-proofs.
 *
 * @param label a short name, such as {@code porep-32g.vk} or {@code srs}
 * @param name the file's name in a parameter directory
 * @param cid the file's IPFS content identifier
 * @param digest the first 16 bytes of its BLAKE2b-512, in hexadecimal
 */
public record PublishedFile(String label, String name, String cid, String digest) {
  private static final Properties MANIFEST = loadManifest();

  /** Returns the entry of a circuit's proving key. */
  public static PublishedFile params(CircuitId circuit) {
    return lookUp(circuit + ".params", ParameterFiles.name(circuit) + ".params");
  }

  /** Returns the entry of a circuit's verifying key. */
  public static PublishedFile verifyingKey(CircuitId circuit) {
    return lookUp(circuit + ".vk", ParameterFiles.name(circuit) + ".vk");
  }

  /** Returns the entry of SnarkPack's structured reference string, which all circuits share. */
  public static PublishedFile srs() {
    return lookUp("srs", ParameterFiles.SRS_NAME);
  }

  /** Returns all 41 entries. */
  public static List<PublishedFile> listAll() {
    List<PublishedFile> files = new ArrayList<>();
    CircuitId.all().forEach(id -> files.addAll(List.of(params(id), verifyingKey(id))));
    files.add(srs());
    return List.copyOf(files);
  }

  private static PublishedFile lookUp(String label, String name) {
    List<String> fields = Splitter.on(' ').splitToList(MANIFEST.getProperty(label));
    return new PublishedFile(label, name, fields.get(1), fields.get(0));
  }

  private static Properties loadManifest() {
    Properties manifest = new Properties();
    try (InputStream in = PublishedFile.class.getResourceAsStream("published-files.properties")) {
      manifest.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return manifest;
  }
}
