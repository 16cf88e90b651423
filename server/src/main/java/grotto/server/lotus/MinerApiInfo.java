package grotto.server.lotus;

import com.google.common.net.HostAndPort;
import grotto.api.BadInputException;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The address of a lotus-miner's RPC endpoint, and its admin token. */
public record MinerApiInfo(URI endpoint, String token) {
  private static final Pattern MULTIADDRESS =
      Pattern.compile("/(?:ip[46]|dns[46]?)/([^/]+)/tcp/(\\d{1,5})((?:/(?:tls|https?|wss?))*)/?");
  private static final Pattern URL = Pattern.compile("(?:http|ws)(s?://.+?)/?");

  /**
   * Parses {@code TOKEN:ADDRESS}, where the address is a multiaddress or a URL. No error quotes the
   * text, which holds the token.
   */
  public static MinerApiInfo parse(String text) {
    String[] parts = text.strip().replaceFirst("^MINER_API_INFO=", "").split(":", 2);
    try {
      if (parts.length == 2 && parts[0].matches("[\\w.-]+")) {
        URI endpoint = URI.create(toBaseUrl(parts[1]) + "/rpc/v0");
        if (endpoint.getHost() != null && endpoint.getPort() < 1 << 16) {
          return new MinerApiInfo(endpoint, parts[0]);
        }
      }
    } catch (IllegalArgumentException reportedBelow) {
      // The exception's message may quote the token.
    }
    throw new BadInputException(
        "MINER_API_INFO must be TOKEN:/ip4/HOST/tcp/PORT/http,"
            + " as 'lotus-miner auth api-info --perm admin' prints it");
  }

  private static String toBaseUrl(String address) {
    Matcher multiaddress = MULTIADDRESS.matcher(address);
    if (multiaddress.matches()) {
      String scheme = multiaddress.group(3).matches(".*/(tls|https|wss).*") ? "https" : "http";
      int port = Integer.parseInt(multiaddress.group(2));
      return scheme + "://" + HostAndPort.fromParts(multiaddress.group(1), port);
    }
    Matcher url = URL.matcher(address);
    return url.matches() ? "http" + url.group(1) : "";
  }

  /** Omits the token. */
  @Override
  public String toString() {
    return endpoint.toString();
  }
}
