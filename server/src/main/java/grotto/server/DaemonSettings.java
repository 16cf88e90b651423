package grotto.server;

import grotto.api.BadInputException;
import grotto.server.keys.KeyCatalog;
import grotto.server.net.AccessPolicy;
import grotto.server.net.Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Where the daemon listens, who may call it, which keys it has and how much it queues.
 *
 * @param preloadedKeys the names of the keys to load before the daemon is ready
 * @param drainDelay how long every job is still accepted after the daemon reports that it stops
 */
public record DaemonSettings(
    Address grpcAddress,
    Optional<Address> statusAddress,
    Optional<Address> httpAddress,
    AccessPolicy policy,
    KeyCatalog keys,
    List<String> preloadedKeys,
    int maxJobs,
    long maxRequestBytes,
    Duration uploadTimeout,
    Duration drainDelay,
    Duration drainTimeout) {
  /**
   * Validates the settings together.
   *
   * @throws BadInputException if they are not safe
   */
  public DaemonSettings {
    policy.requireProtected("daemon.listen", grpcAddress);
    statusAddress.ifPresent(address -> policy.requireProtected("daemon.status_listen", address));
    if (httpAddress.isPresent()) {
      policy.requireConfidential("daemon.http_listen", httpAddress.get());
      policy.requireProtected("daemon.http_listen", httpAddress.get());
      if (!keys.circom().isConfigured()) {
        throw new BadInputException(
            "daemon.http_listen is set, but there are no keys; give --circom-directory");
      }
    } else if (keys.circom().isConfigured()) {
      policy.requireConfidential("daemon.listen", grpcAddress);
    }
    for (String name : preloadedKeys) {
      if (keys.findSource(name).isEmpty()) {
        throw new BadInputException("srs.preload: '" + name + "' is no circuit and no key");
      }
    }
  }
}
