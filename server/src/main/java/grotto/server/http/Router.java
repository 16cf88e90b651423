package grotto.server.http;

import java.util.List;

/** Selects an endpoint from a request's head. It runs on an event loop, and must not block. */
public interface Router {
  /**
   * Returns the endpoint, or throws an {@link HttpProblem}.
   *
   * @param path the decoded segments; {@code /} is one empty segment
   * @param mediaType the content type in lower case without parameters, or empty
   */
  Endpoint route(String method, List<String> path, String mediaType);
}
