package grotto.server.http;

import java.util.function.Function;

/**
 * Handles one route.
 *
 * @param maxBodyBytes the longest body that it accepts
 * @param handler runs on a virtual thread once the body has arrived, and may block
 */
public record Endpoint(long maxBodyBytes, Function<HttpCall, HttpReply> handler) {
  /** Returns an endpoint that accepts no body. */
  public static Endpoint withoutBody(Function<HttpCall, HttpReply> handler) {
    return new Endpoint(0, handler);
  }
}
