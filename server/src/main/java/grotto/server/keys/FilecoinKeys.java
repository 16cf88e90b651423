package grotto.server.keys;

import static java.util.stream.Collectors.toUnmodifiableSet;

import grotto.api.BadInputException;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.PublishedDigests;
import grotto.filecoin.PublishedFile;
import grotto.filecoin.circuit.CircuitId;
import grotto.filecoin.circuit.ProofKind;
import grotto.filecoin.circuit.SectorSize;
import grotto.prover.aggregation.ProverSrs;
import grotto.prover.engine.KeySource;
import grotto.prover.format.Params;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Filecoin parameter files in one directory. Thread-safe. */
public final class FilecoinKeys {
  private static final Logger LOG = LoggerFactory.getLogger(FilecoinKeys.class);

  private final Path directory;
  private final boolean allowTestParameters;
  private final boolean isExpected;
  private final Set<CircuitId> advisedCircuits = ConcurrentHashMap.newKeySet();

  /**
   * Opens no file.
   *
   * @param allowTestParameters whether files other than the network's may be used
   * @param isExpected whether an empty directory is a fault, as on a host without circom keys
   */
  public FilecoinKeys(Path directory, boolean allowTestParameters, boolean isExpected) {
    this.directory = directory.toAbsolutePath();
    this.allowTestParameters = allowTestParameters;
    this.isExpected = isExpected;
  }

  public Path directory() {
    return directory;
  }

  public boolean allowTestParameters() {
    return allowTestParameters;
  }

  public KeySource getSource(CircuitId circuit) {
    KeySource unchecked = KeySource.params(new FilecoinFamily(), circuit.toString(), directory);
    return unchecked.withOpener(
        () -> {
          requirePublishedKey(circuit, getFile(circuit));
          return logAdviceOnce(circuit, unchecked.opener().get());
        });
  }

  private ProvingKey logAdviceOnce(CircuitId circuit, ProvingKey key) {
    if (!key.isPrepared() && advisedCircuits.add(circuit)) {
      LOG.info(
          "the key {} is not prepared; 'grotto filecoin prepare {}' would save {}",
          circuit,
          circuit,
          circuit.kind() == ProofKind.POREP || circuit.kind() == ProofKind.SNAP
              ? "about a third of the GPU time"
              : "two of six transforms in each proof");
    }
    return key;
  }

  /**
   * Returns the circuits without a readable file, for each sector size that has at least one file,
   * or for 32 GiB sectors if none has.
   */
  public List<CircuitId> findMissingCircuits() {
    List<CircuitId> present =
        CircuitId.all().stream().filter(circuit -> Files.isReadable(getFile(circuit))).toList();
    Set<SectorSize> sizes =
        present.isEmpty() && isExpected
            ? Set.of(SectorSize.GIB_32)
            : present.stream().map(CircuitId::size).collect(toUnmodifiableSet());
    return CircuitId.all().stream()
        .filter(circuit -> sizes.contains(circuit.size()) && !present.contains(circuit))
        .toList();
  }

  /** Reads the verifying key that a circuit's parameter file starts with. */
  public VerifyingKey readVerifyingKey(CircuitId circuit) {
    requirePublishedKey(circuit, getFile(circuit));
    return Params.readVerifyingKey(getFile(circuit));
  }

  /** Reads the part of SnarkPack's reference string that {@code proofCount} proofs need. */
  public ProverSrs readSrs(int proofCount) {
    Path file = new ParameterFiles(directory).srs();
    if (!Files.exists(file)) {
      throw new BadInputException(
          file
              + ": no such file; a non-interactive PoRep needs it ('grotto filecoin fetch-params srs')");
    }
    try {
      if (!allowTestParameters && !PublishedDigests.isProductionSrs(file)) {
        throw new BadInputException(
            file
                + ": does not have its published digest, so the chain would reject its aggregates; fetch it again, or for a test start the daemon with --allow-test-params");
      }
    } catch (IOException e) {
      throw new BadInputException(file + ": cannot be read: " + InputFiles.describeError(e), e);
    }
    return ProverSrs.read(file, proofCount);
  }

  private Path getFile(CircuitId circuit) {
    return new ParameterFiles(directory).params(circuit);
  }

  /** Proofs from another key would pass the daemon's verification, and then fail on the chain. */
  private void requirePublishedKey(CircuitId circuit, Path file) {
    if (!Files.exists(file)) {
      throw new BadInputException(file + ": no such file; it should hold the key of " + circuit);
    }
    try {
      String expected = PublishedFile.verifyingKey(circuit).digest();
      String actual = allowTestParameters ? expected : PublishedDigests.digestOfVerifyingKey(file);
      if (!actual.equals(expected)) {
        throw new BadInputException(
            "%s: its verifying key has the digest %s, not the published %s, so the chain would reject its proofs; fetch it again, or for a test start the daemon with --allow-test-params"
                .formatted(file, actual, expected));
      }
    } catch (IOException e) {
      throw new BadInputException(file + ": cannot be read: " + e, e);
    }
  }
}
