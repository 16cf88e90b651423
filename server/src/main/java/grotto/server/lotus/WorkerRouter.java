package grotto.server.lotus;

import grotto.api.BadInputException;
import grotto.api.internal.json.JsonErrors;
import grotto.filecoin.ProofRequest;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import grotto.server.http.Endpoint;
import grotto.server.http.HttpCall;
import grotto.server.http.HttpProblem;
import grotto.server.http.HttpReply;
import grotto.server.http.Router;
import grotto.server.jobs.JobService;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON-RPC over HTTP POST, for callers that the miner knows as administrators.
 *
 * @param sessions the worker at each path
 */
record WorkerRouter(Map<String, WorkerSession> sessions, MinerClient miner, JobService jobs)
    implements Router {
  /** The largest request in base64, and the rest of its call. */
  private static final int MAX_BODY_BYTES = ProofRequest.MAX_BYTES / 3 * 4 + (1 << 16);

  private static final JsonMapper JSON =
      new JsonMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(MAX_BODY_BYTES)
                      .maxTokenCount(1 << 20)
                      .build())
              .build());
  private static final String BEARER_PREFIX = "Bearer ";
  private static final int APPLICATION_ERROR = 1;
  private static final int METHOD_NOT_FOUND = -32601;
  private static final int PARSE_ERROR = -32700;

  @Override
  public Endpoint route(String method, List<String> path, String mediaType) {
    WorkerSession session = sessions.get(String.join("/", path));
    if (session == null) {
      throw HttpProblem.unknownPath();
    }
    HttpProblem.requireMethod(method, "POST");
    return new Endpoint(
        MAX_BODY_BYTES, call -> HttpReply.json(answerCall(session, call).toString()));
  }

  private ObjectNode answerCall(WorkerSession session, HttpCall call) {
    requireAdministrator(call.authorization());
    ObjectNode reply = JSON.createObjectNode().put("jsonrpc", "2.0").putNull("id");
    JsonNode request;
    try {
      request = JSON.readTree(call.body().newInput());
    } catch (JacksonException e) {
      return putError(reply, PARSE_ERROR, JsonErrors.toBadInputException(e));
    }
    try {
      reply.set("id", request.get("id"));
      if (!request.path("method").isString()) {
        throw new BadInputException("expected a JSON-RPC request with a method");
      }
      Object result =
          session.invoke(
              request.get("method").stringValue(), new Parameters(request.path("params")));
      return reply.set("result", JSON.valueToTree(result));
    } catch (RuntimeException e) {
      boolean isUnknown = ServiceException.from(e).code() == ErrorCode.NOT_FOUND;
      return putError(reply, isUnknown ? METHOD_NOT_FOUND : APPLICATION_ERROR, e);
    }
  }

  private ObjectNode putError(ObjectNode reply, int code, RuntimeException failure) {
    String message = jobs.toClientError(failure).getMessage();
    reply.putObject("error").put("code", code).put("message", message);
    return reply;
  }

  private void requireAdministrator(String authorization) {
    try {
      if (authorization.startsWith(BEARER_PREFIX)
          && miner
              .call("AuthVerify", authorization.substring(BEARER_PREFIX.length()))
              .valueStream()
              .anyMatch(permission -> permission.asString("").equals("admin"))) {
        return;
      }
    } catch (MinerClient.RejectedException invalidToken) {
      // Reported below.
    } catch (IOException e) {
      throw new HttpProblem(503, "not_ready", "the miner cannot be reached to check the token");
    }
    throw new HttpProblem(401, "unauthorized", "send one of the miner's admin tokens");
  }
}
