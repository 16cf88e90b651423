package grotto.server.client;

import grotto.api.BadInputException;
import grotto.server.net.Address;
import java.nio.file.Path;
import java.util.Optional;

/**
 * How to reach a daemon.
 *
 * @param trustedCertificate with TLS, the PEM certificate to trust in place of Java's trust store
 */
public record ClientSettings(
    Address address, boolean useTls, Optional<Path> trustedCertificate, Optional<String> token) {
  /** Throws unless nobody on the network could read the named secret. */
  void requireConfidential(String secretName) {
    if (!useTls && !address.isLocal()) {
      throw new BadInputException(
          "the %s would cross the network unencrypted; use https://%s"
              .formatted(secretName, address));
    }
  }

  /** Omits the token. */
  @Override
  public String toString() {
    return address.toString();
  }
}
