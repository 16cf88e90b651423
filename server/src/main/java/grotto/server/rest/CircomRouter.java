package grotto.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.ProvedStatement;
import grotto.server.errors.SafeText;
import grotto.server.http.Endpoint;
import grotto.server.http.HttpCall;
import grotto.server.http.HttpProblem;
import grotto.server.http.HttpReply;
import grotto.server.http.Router;
import grotto.server.jobs.CircomService;
import grotto.server.jobs.JobHandle;
import grotto.server.jobs.JobService;
import grotto.server.jobs.Submission;
import grotto.server.keys.CircomKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Routes {@code /v1/keys} and {@code /openapi.json}.
 *
 * @param maxRequestBytes the request budget; a longer body is rejected before it is read
 */
public record CircomRouter(JobService jobs, CircomService circom, long maxRequestBytes)
    implements Router {
  private static final String JSON = "application/json";
  private static final String WITNESS = "application/octet-stream";

  @Override
  public Endpoint route(String method, List<String> path, String mediaType) {
    if (path.equals(List.of("openapi.json"))) {
      HttpProblem.requireMethod(method, "GET");
      return Endpoint.withoutBody(_ -> HttpReply.json(readOpenApiDocument()));
    }
    if (path.equals(List.of("v1", "keys"))) {
      HttpProblem.requireMethod(method, "GET");
      return Endpoint.withoutBody(_ -> listKeys());
    }
    if (path.size() == 4 && path.subList(0, 2).equals(List.of("v1", "keys"))) {
      return routeKeyOperation(method, path.get(2), path.get(3), mediaType);
    }
    throw HttpProblem.unknownPath();
  }

  private Endpoint routeKeyOperation(
      String method, String keyName, String operation, String mediaType) {
    long maxBodyBytes = Math.min(maxRequestBytes, CircomService.MAX_REQUEST_BYTES);
    return switch (operation) {
      case "prove" -> {
        requirePost(method, mediaType, List.of(JSON, WITNESS));
        yield new Endpoint(maxBodyBytes, call -> prove(keyName, call, mediaType.equals(JSON)));
      }
      case "verify" -> {
        requirePost(method, mediaType, List.of(JSON));
        yield new Endpoint(maxBodyBytes, call -> verify(keyName, call));
      }
      case "verification-key" -> {
        HttpProblem.requireMethod(method, "GET");
        yield Endpoint.withoutBody(
            _ -> HttpReply.json(circom.getKey(keyName).exportVerifyingKey()));
      }
      default -> throw HttpProblem.unknownPath();
    };
  }

  /** A browser sends neither accepted type to another origin without a CORS preflight. */
  private static void requirePost(String method, String mediaType, List<String> acceptedTypes) {
    HttpProblem.requireMethod(method, "POST");
    if (!acceptedTypes.contains(mediaType)) {
      throw new HttpProblem(
          415,
          "unsupported_media_type",
          "Content-Type is %s, expected %s"
              .formatted(SafeText.quote(mediaType), String.join(" or ", acceptedTypes)));
    }
  }

  private HttpReply prove(String keyName, HttpCall call, boolean isInputJson) {
    CircomKey key = circom.getKey(keyName);
    Submission submission = Submission.anonymous(call.client(), call.upload());
    JobHandle job =
        isInputJson
            ? circom.submitInputs(submission, key, call.body()::toByteArray)
            : circom.submitWitness(submission, key, call.body()::toByteArray);
    call.onEnd().thenRun(() -> jobs.detach(job));
    ProvedStatement statement = job.onOutcome().join().requireResult().partitions().getFirst();
    return HttpReply.json(
        "{\"proof\": %s,\n\"publicSignals\": %s}\n"
            .formatted(
                SnarkjsJson.toJson(statement.proof()),
                SnarkjsJson.toJson(statement.publicInputs())));
  }

  private HttpReply verify(String keyName, HttpCall call) {
    boolean isValid =
        circom.verifyStatement(circom.getKey(keyName), call.body().toByteArray()).join();
    return HttpReply.json("{\"valid\": " + isValid + "}\n");
  }

  private HttpReply listKeys() {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    ArrayNode keys = root.putArray("keys");
    for (CircomKey key : circom.listKeys()) {
      keys.addObject().put("name", key.name()).put("acceptsInputs", key.acceptsInputs());
    }
    return HttpReply.json(root + "\n");
  }

  private static String readOpenApiDocument() {
    try (InputStream in = requireNonNull(CircomRouter.class.getResourceAsStream("openapi.json"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
