package grotto.server.http;

import com.google.common.base.Splitter;
import grotto.server.net.AccessPolicy;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.SocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Applies the access rules to a request's head, answers the probes, and routes the rest. */
record RequestFilter(AccessPolicy policy, boolean isLocal, BooleanSupplier isReady, Router router) {
  private static final Pattern LOCALHOST_OR_IP_ADDRESS =
      Pattern.compile("((?i:localhost)|[0-9.]+|\\[[0-9a-fA-F:.]+])(:[0-9]+)?");

  Endpoint selectEndpoint(HttpRequest head, SocketAddress peer) {
    if (!policy.isPeerAllowed(peer)) {
      throw new HttpProblem(403, "forbidden", "not in daemon.allowed_networks");
    }
    String method = head.method().name();
    List<String> path = parsePath(head.uri());
    if (path.equals(List.of("healthz")) || path.equals(List.of("readyz"))) {
      HttpProblem.requireMethod(method, "GET");
      return Endpoint.withoutBody(_ -> answerProbe(path.contains("readyz")));
    }
    requireSameOrigin(method, head.headers());
    if (!policy.isAuthorized(head.headers().get("Authorization"))) {
      throw new HttpProblem(
          401,
          "unauthorized",
          "send the token as a bearer token, or as the password of " + AccessPolicy.BROWSER_USER,
          Map.of("WWW-Authenticate", "Basic realm=\"Grotto\", Bearer realm=\"Grotto\""));
    }
    String mediaType = Objects.toString(HttpUtil.getMimeType(head), "");
    return router.route(method, path, mediaType.strip().toLowerCase(Locale.ROOT));
  }

  private HttpReply answerProbe(boolean requiresReadiness) {
    if (requiresReadiness && !isReady.getAsBoolean()) {
      throw new HttpProblem(503, "not_ready", "the daemon is preloading keys or stopping");
    }
    return HttpReply.ok("text/plain; charset=utf-8", "ok\n");
  }

  /** Rejects DNS rebinding, and writes that a page of another origin makes a browser send. */
  private void requireSameOrigin(String method, HttpHeaders headers) {
    String host = headers.get("Host", "localhost");
    if (isLocal && policy.token().isEmpty() && !LOCALHOST_OR_IP_ADDRESS.matcher(host).matches()) {
      throw new HttpProblem(403, "forbidden", "the Host header must be localhost or an IP address");
    }
    if (!method.equals("GET") && headers.contains("Origin")) {
      throw new HttpProblem(403, "forbidden", "requests from web pages are not accepted");
    }
  }

  /** Splits before decoding, so that an encoded slash stays inside its segment. */
  private static List<String> parsePath(String uri) {
    try {
      return Splitter.on('/')
          .splitToStream(new QueryStringDecoder(uri).rawPath())
          .skip(1)
          .map(segment -> new QueryStringDecoder(segment).path())
          .toList();
    } catch (IllegalArgumentException e) {
      throw new HttpProblem(400, "invalid_input", "the path has a malformed percent escape");
    }
  }
}
