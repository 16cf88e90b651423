package grotto.filecoin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.SectorSize;
import grotto.filecoin.internal.circuit.PostCircuit;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A directory of Groth16 parameters under the names that all Filecoin software gives them. A name
 * does not identify the setup: {@link PublishedDigests} distinguishes production keys from others.
 */
public record ParameterFiles(Path directory) {
  /** The environment variable that names the directory. */
  public static final String DIRECTORY_ENV_VARIABLE = "FIL_PROOFS_PARAMETER_CACHE";

  static final String SRS_NAME = "v28-fil-inner-product-v1.srs";

  /** Returns the directory that the environment names, or else the one that Lotus and Curio use. */
  public static Path defaultFolder() {
    String configured = System.getenv(DIRECTORY_ENV_VARIABLE);
    return Path.of(
        configured == null || configured.isEmpty()
            ? "/var/tmp/filecoin-proof-parameters"
            : configured);
  }

  /** Returns the path of a circuit's proving key. */
  public Path params(CircuitId circuit) {
    return directory.resolve(name(circuit) + ".params");
  }

  /** Returns the path of a circuit's verifying key. */
  public Path verifyingKey(CircuitId circuit) {
    return directory.resolve(name(circuit) + ".vk");
  }

  /** Returns the path of SnarkPack's structured reference string, which all circuits share. */
  public Path srs() {
    return directory.resolve(SRS_NAME);
  }

  /** Returns the circuit that a file is named for, if any. */
  public static Optional<CircuitId> circuitOf(Path file) {
    String fileName = String.valueOf(file.getFileName());
    return CircuitId.all().stream().filter(id -> fileName.startsWith(name(id) + ".")).findFirst();
  }

  /** Returns the name of a circuit's two files, without the extension. */
  public static String name(CircuitId circuit) {
    SectorSize size = circuit.size();
    return switch (circuit.kind()) {
      case POREP ->
          name(
              "stacked-proof-of-replication-" + tree(size) + "-sha256_hasher",
              """
              layered_drgporep::PublicParams{ graph: stacked_graph::StackedGraph{expansion_degree: \
              8 base_graph: drgraph::BucketGraph{size: %s; degree: 6; hasher: poseidon_hasher} }, \
              challenges: LayerChallenges { layers: %s, max_count: %s }, tree: %s }\
              """
                  .formatted(size.nodes(), size.layers(), size.porepChallenges(), tree(size)));
      case SNAP ->
          name(
              "empty-sector-update-" + tree(size),
              "empty_sector_update::PublicParams{ sector_nodes: " + size.nodes() + " }");
      case WINDOW_POST -> postName(size, PostCircuit.WINDOW_CHALLENGES, size.windowSectors());
      case WINNING_POST -> postName(size, 1, PostCircuit.WINNING_CHALLENGES);
    };
  }

  /** The description is the text in which rust-fil-proofs states the circuit's parameters. */
  private static String name(String prefix, String description) {
    return "v28-" + prefix + "-" + Hashing.sha256().hashString(description, US_ASCII);
  }

  private static String postName(SectorSize size, int challenges, int sectors) {
    return name(
        "proof-of-spacetime-fallback-" + tree(size),
        "FallbackPoSt::PublicParams{sector_size: %s, challenge_count: %s, sector_count: %s}"
            .formatted(size.bytes(), challenges, sectors));
  }

  private static String tree(SectorSize size) {
    return "merkletree-poseidon_hasher-"
        + switch (size) {
          case KIB_2, MIB_8, MIB_512 -> "8-0-0";
          case GIB_32 -> "8-8-0";
          case GIB_64 -> "8-8-2";
        };
  }
}
