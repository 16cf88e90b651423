package grotto.tests.adapters;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The part of a lotus-miner that a worker calls. */
final class FakeMiner implements AutoCloseable {
  static final String ADMIN_TOKEN = "admin.token";
  static final String READ_TOKEN = "read.token";
  static final JsonMapper JSON = JsonMapper.shared();

  final BlockingQueue<String> workerUrls = new LinkedBlockingQueue<>();
  final BlockingQueue<JsonNode> results = new LinkedBlockingQueue<>();
  final BlockingQueue<JsonNode> rejectedResults = new LinkedBlockingQueue<>();
  final Map<Long, byte[]> openings = new ConcurrentHashMap<>();
  volatile UUID session = UUID.randomUUID();
  volatile boolean acceptsResults = true;
  private final HttpServer server;

  FakeMiner() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/rpc/v0", this::answerCall);
    server.createContext("/remote/vanilla/single", this::serveOpening);
    server.start();
  }

  String formatApiInfo(String token) {
    return token + ":/ip4/127.0.0.1/tcp/" + server.getAddress().getPort() + "/http";
  }

  private void answerCall(HttpExchange exchange) throws IOException {
    JsonNode call = JSON.readTree(exchange.getRequestBody());
    JsonNode parameters = call.get("params");
    ObjectNode reply = JSON.createObjectNode().set("id", call.get("id"));
    switch (call.get("method").asString()) {
      case "Filecoin.Session" -> reply.put("result", session.toString());
      case "Filecoin.WorkerConnect" -> workerUrls.add(parameters.get(0).asString());
      case "Filecoin.AuthVerify" -> {
        switch (parameters.get(0).asString()) {
          case ADMIN_TOKEN -> reply.putArray("result").add("read").add("admin");
          case READ_TOKEN -> reply.putArray("result").add("read");
          default -> reply.putObject("error").put("message", "JWT Verification failed");
        }
      }
      case "Filecoin.StorageFindSector" -> {
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/remote";
        reply.set("result", JSON.valueToTree(List.of(Map.of("BaseURLs", List.of(url)))));
      }
      default -> {
        boolean isAccepted = acceptsResults;
        (isAccepted ? results : rejectedResults).add(call);
        if (!isAccepted) {
          reply.putObject("error").put("message", "shutting down");
        }
      }
    }
    sendReply(exchange, JSON.writeValueAsBytes(reply));
  }

  private void serveOpening(HttpExchange exchange) throws IOException {
    long sector = JSON.readTree(exchange.getRequestBody()).at("/Sector/SectorNumber").asLong();
    sendReply(exchange, openings.getOrDefault(sector, new byte[0]));
  }

  private static void sendReply(HttpExchange exchange, byte[] body) throws IOException {
    try (exchange) {
      String authorization = exchange.getRequestHeaders().getFirst("Authorization");
      int status =
          !authorization.equals("Bearer " + ADMIN_TOKEN) ? 401 : body.length > 0 ? 200 : 404;
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
