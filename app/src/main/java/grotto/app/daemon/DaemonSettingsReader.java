package grotto.app.daemon;

import grotto.api.BadInputException;
import grotto.api.internal.ByteSizes;
import grotto.app.common.Configuration;
import grotto.app.common.Setting;
import grotto.app.common.Values;
import grotto.filecoin.ParameterFiles;
import grotto.prover.groth16.TestParameters;
import grotto.server.DaemonSettings;
import grotto.server.keys.CircomKeys;
import grotto.server.keys.FilecoinKeys;
import grotto.server.keys.KeyCatalog;
import grotto.server.net.AccessPolicy;
import grotto.server.net.Address;
import grotto.server.net.Network;
import grotto.server.net.Tls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Reads the daemon's settings from the configuration. It opens no socket and no device.
 *
 * @param allowTestParameters whether keys that are not sound may be used
 */
public record DaemonSettingsReader(Configuration configuration, boolean allowTestParameters) {
  private static final Path CUZK_PARAMETER_DIRECTORY = Path.of("/data/zk/params");
  private static final int DEFAULT_MAX_JOBS = 256;
  private static final long DEFAULT_MAX_REQUEST_BYTES = 2L << 30;
  private static final Duration DEFAULT_UPLOAD_TIMEOUT = Duration.ofMinutes(1);
  private static final Duration DEFAULT_WITNESS_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration DEFAULT_DRAIN_TIMEOUT = Duration.ofMinutes(5);

  /**
   * Returns the settings.
   *
   * @throws BadInputException if one is malformed, or they are not safe together
   */
  public DaemonSettings readSettings() {
    return new DaemonSettings(
        configuration.get(Setting.LISTEN, Address::parse).orElseGet(Address::findDefault),
        readTcpAddress(Setting.STATUS_LISTEN),
        readTcpAddress(Setting.HTTP_LISTEN),
        new AccessPolicy(
            readTls(),
            configuration.get(Setting.TOKEN_FILE, AccessPolicy::readToken),
            configuration.list(Setting.ALLOWED_NETWORKS, Network::new)),
        readKeys(),
        configuration.list(Setting.PRELOAD, name -> name),
        configuration.get(Setting.MAX_JOBS, Values::parseCount).orElse(DEFAULT_MAX_JOBS),
        readMaxRequestBytes(),
        readTimeout(Setting.UPLOAD_TIMEOUT).orElse(DEFAULT_UPLOAD_TIMEOUT),
        configuration.get(Setting.DRAIN_DELAY, EngineSettings::parseDuration).orElse(Duration.ZERO),
        configuration
            .get(Setting.DRAIN_TIMEOUT, EngineSettings::parseDuration)
            .orElse(DEFAULT_DRAIN_TIMEOUT));
  }

  private Optional<Duration> readTimeout(Setting setting) {
    Optional<Duration> timeout = configuration.get(setting, EngineSettings::parseDuration);
    if (timeout.filter(Duration::isZero).isPresent()) {
      throw new BadInputException(setting.key() + " is 0, but must be at least 1s");
    }
    return timeout;
  }

  /** Requests are on the heap, twice while they are parsed, and the reserves add a quarter. */
  private long readMaxRequestBytes() {
    long heapBytes = Runtime.getRuntime().maxMemory();
    long requested =
        configuration
            .get(Setting.MAX_REQUEST_BYTES, Values::parseBytes)
            .orElse(Math.min(DEFAULT_MAX_REQUEST_BYTES, heapBytes / 4));
    if (requested > heapBytes / 4) {
      LoggerFactory.getLogger(DaemonSettingsReader.class)
          .warn(
              "daemon.max_request_bytes is reduced to {}, a quarter of the Java heap (-Xmx)",
              ByteSizes.formatBytes(heapBytes / 4));
    }
    return Math.min(requested, heapBytes / 4);
  }

  /** As in cuzk, an empty value disables the port. */
  private Optional<Address> readTcpAddress(Setting setting) {
    Optional<Address> address =
        configuration
            .get(setting, text -> Optional.of(text).filter(t -> !t.isEmpty()).map(Address::parse))
            .flatMap(parsed -> parsed);
    if (address.flatMap(Address::file).isPresent()) {
      throw new BadInputException(setting.key() + " is " + address.get() + ", expected host:port");
    }
    return address;
  }

  private Optional<Tls> readTls() {
    Optional<Path> certificate = configuration.get(Setting.TLS_CERTIFICATE, Path::of);
    Optional<Path> key = configuration.get(Setting.TLS_KEY, Path::of);
    if (certificate.isPresent() != key.isPresent()) {
      throw new BadInputException("under [daemon], set both tls_certificate and tls_key");
    }
    return certificate.map(file -> Tls.read(file, key.orElseThrow()));
  }

  private KeyCatalog readKeys() {
    CircomKeys circom =
        new CircomKeys(
            readCircomFiles(),
            configuration.get(Setting.CIRCOM_DIRECTORY, Path::of),
            TestParameters.allowIf(allowTestParameters),
            readTimeout(Setting.WITNESS_TIMEOUT).orElse(DEFAULT_WITNESS_TIMEOUT));
    Optional<Path> directory = configuration.get(Setting.PARAMETERS, Path::of);
    return new KeyCatalog(
        new FilecoinKeys(
            directory.orElseGet(DaemonSettingsReader::findParameterDirectory),
            allowTestParameters,
            directory.isPresent() || !circom.isConfigured()),
        circom);
  }

  private static Path findParameterDirectory() {
    return System.getenv(ParameterFiles.DIRECTORY_ENV_VARIABLE) == null
            && Files.isDirectory(CUZK_PARAMETER_DIRECTORY)
        ? CUZK_PARAMETER_DIRECTORY
        : ParameterFiles.defaultFolder();
  }

  private Map<String, Path> readCircomFiles() {
    Map<String, Path> files = new HashMap<>();
    for (String entry : configuration.list(Setting.CIRCOM_KEYS, text -> text)) {
      String[] parts = entry.split("=", 2);
      if (parts.length < 2 || files.put(parts[0].strip(), Path.of(parts[1].strip())) != null) {
        throw new BadInputException(
            "circom.keys: '" + entry + "' is not NAME=FILE.zkey with a unique name");
      }
    }
    return files;
  }
}
