package grotto.server.status;

import grotto.server.http.Endpoint;
import grotto.server.http.HttpProblem;
import grotto.server.http.HttpReply;
import grotto.server.http.Router;
import grotto.server.jobs.CircomService;
import grotto.server.jobs.JobService;
import java.util.List;
import java.util.function.Supplier;

/** Serves the page at {@code /}, cuzk's {@code /status} and Prometheus's {@code /metrics}. */
public record StatusRouter(
    JobService jobs, CircomService circom, Timeline timeline, Metrics metrics) implements Router {
  @Override
  public Endpoint route(String method, List<String> path, String mediaType) {
    Supplier<HttpReply> reply =
        switch (String.join("/", path)) {
          case "" -> () -> HttpReply.ok("text/html; charset=utf-8", renderPage());
          case "status" -> () -> HttpReply.json(StatusJson.render(jobs.takeSnapshot()));
          case "metrics" ->
              () -> HttpReply.ok("text/plain; charset=utf-8; version=0.0.4", metrics.scrape());
          default -> throw HttpProblem.unknownPath();
        };
    HttpProblem.requireMethod(method, "GET");
    return Endpoint.withoutBody(_ -> reply.get());
  }

  private String renderPage() {
    return StatusPage.render(jobs.takeSnapshot(), circom.listMetrics(), timeline);
  }
}
