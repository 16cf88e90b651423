package grotto.server.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BadInputException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who may use the daemon. Each rule that is set applies to every call over TCP.
 *
 * @param networks the peers that may connect; none means all
 */
public record AccessPolicy(Optional<Tls> tls, Optional<String> token, List<Network> networks) {
  /** The user name that a browser sends with the token. */
  public static final String BROWSER_USER = "grotto";

  private static final int MIN_TOKEN_LENGTH = 16;

  /** Reads a token, which is kept in a file so that no process list or log shows it. */
  public static String readToken(String file) {
    try {
      String token = Files.readString(Path.of(file)).strip();
      if (token.length() < MIN_TOKEN_LENGTH || !token.matches("[!-~]*")) {
        throw new BadInputException(
            file
                + ": a token is at least "
                + MIN_TOKEN_LENGTH
                + " ASCII characters, without spaces");
      }
      return token;
    } catch (IOException e) {
      throw new BadInputException(file + ": cannot be read: " + e, e);
    }
  }

  /** Throws if other machines can reach {@code address} and no rule restricts them. */
  public void requireProtected(String setting, Address address) {
    if (address.isLocal()) {
      return;
    }
    if (networks.isEmpty() && (tls.isEmpty() || token.isEmpty())) {
      throw new BadInputException(
          "%s = \"%s\" is open to other machines; under [daemon], add allowed_networks = [\"127.0.0.1\", \"10.0.0.0/8\"] with your Curio hosts' networks, or set tls_certificate, tls_key and token_file"
              .formatted(setting, address));
    }
    if (token.isPresent() && tls.isEmpty()) {
      throw new BadInputException(
          "the token would cross the network unencrypted; under [daemon], set tls_certificate and tls_key");
    }
  }

  /** Returns whether {@code peer} is in one of the networks. */
  public boolean isPeerAllowed(@Nullable SocketAddress peer) {
    return networks.isEmpty()
        || (peer instanceof InetSocketAddress tcp
            && networks.stream().anyMatch(network -> network.contains(tcp)));
  }

  /** Returns whether nobody on the network can read the calls to {@code address}. */
  public boolean isConfidential(Address address) {
    return address.isLocal() || tls.isPresent();
  }

  /** Throws unless {@link #isConfidential}. */
  public void requireConfidential(String setting, Address address) {
    if (!isConfidential(address)) {
      throw new BadInputException(
          "circom inputs and witnesses are secret, and would reach %s = \"%s\" unencrypted; under [daemon], set tls_certificate and tls_key"
              .formatted(setting, address));
    }
  }

  /** Checks an Authorization header: the token as a bearer's, or as a browser's password. */
  public boolean isAuthorized(@Nullable String authorization) {
    if (token.isEmpty() || authorization == null) {
      return token.isEmpty();
    }
    byte[] login = (BROWSER_USER + ":" + token.get()).getBytes(UTF_8);
    return equalsSecret("Bearer " + token.get(), authorization)
        || equalsSecret("Basic " + Base64.getEncoder().encodeToString(login), authorization);
  }

  private static boolean equalsSecret(String secret, String given) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  /** Returns the rules for {@code address}. A Unix socket has only its file's permissions. */
  public AccessPolicy forAddress(Address address) {
    return address.file().isPresent()
        ? new AccessPolicy(Optional.empty(), Optional.empty(), List.of())
        : this;
  }

  @Override
  public String toString() {
    return "AccessPolicy";
  }
}
