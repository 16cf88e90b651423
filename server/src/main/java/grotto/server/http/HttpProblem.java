package grotto.server.http;

import grotto.server.errors.ServiceException;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** An error reply in the format of RFC 9457. The extension member {@code code} is stable. */
public final class HttpProblem extends RuntimeException {
  private final int status;
  private final String code;
  private final Map<String, String> headers;

  public HttpProblem(int status, String code, String detail, Map<String, String> headers) {
    super(detail, null, false, false);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  public HttpProblem(int status, String code, String detail) {
    this(status, code, detail, Map.of());
  }

  public static HttpProblem unknownPath() {
    return new HttpProblem(404, "not_found", "no such path");
  }

  /** Throws status 405 unless {@code method} is {@code expected}. */
  public static void requireMethod(String method, String expected) {
    if (!method.equals(expected)) {
      throw new HttpProblem(
          405, "method_not_allowed", "use " + expected, Map.of("Allow", expected));
    }
  }

  static HttpProblem of(ServiceException failure) {
    int status =
        switch (failure.code()) {
          case INVALID_INPUT -> 400;
          case NOT_FOUND -> 404;
          case UPLOAD_TIMEOUT -> 408;
          case UNSUPPORTED, KEY_IN_USE -> 409;
          case TOO_LARGE -> 413;
          // Not a 5xx: a balancer would repeat the endless computation on every daemon.
          case FALSE_STATEMENT, WITNESS_TIMEOUT -> 422;
          case OVERLOADED -> 429;
          case INSUFFICIENT_MEMORY, INTERNAL -> 500;
          case STOPPING, CANCELLED -> 503;
        };
    return new HttpProblem(
        status,
        failure.code().name().toLowerCase(Locale.ROOT),
        failure.getMessage(),
        status == 429 || status == 503 ? Map.of("Retry-After", "1") : Map.of());
  }

  HttpReply toReply() {
    ObjectNode problem =
        JsonNodeFactory.instance
            .objectNode()
            .put("type", "about:blank")
            .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
            .put("status", status)
            .put("detail", getMessage())
            .put("code", code);
    return new HttpReply(status, "application/problem+json", problem.toString(), headers);
  }
}
