package grotto.server.lotus;

import grotto.server.errors.SafeText;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls a lotus-miner's JSON-RPC API and its storage servers. Thread-safe. */
final class MinerClient implements AutoCloseable {
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(2);
  private static final long MAX_REPLY_BYTES = 4 << 20;

  /** Bit masks of {@code storiface.SectorFileType}: a replica and its cache. */
  private static final int SEALED_FILE_TYPES = 2 | 4;

  private static final int UPDATE_FILE_TYPES = 8 | 16;

  private final MinerApiInfo miner;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT_TIMEOUT)
          .build();

  /** The miner answered with an error. */
  static final class RejectedException extends IOException {
    RejectedException(String message) {
      super(SafeText.toOneLine(message));
    }
  }

  MinerClient(MinerApiInfo miner) {
    this.miner = miner;
  }

  /** Returns the result of {@code Filecoin.method}. */
  JsonNode call(String method, @Nullable Object... parameters) throws IOException {
    var request =
        Map.of(
            "jsonrpc",
            "2.0",
            "id",
            1,
            "method",
            "Filecoin." + method,
            "params",
            Arrays.asList(parameters));
    HttpResponse<byte[]> response = post(miner.endpoint(), request);
    if (response.statusCode() == 401) {
      throw new RejectedException("the token in MINER_API_INFO is not valid");
    }
    JsonNode reply;
    try {
      reply = JSON.readTree(response.body());
    } catch (JacksonException e) {
      reply = JSON.missingNode();
    }
    if (reply.hasNonNull("error")) {
      throw new RejectedException(reply.get("error").path("message").asString("unknown error"));
    }
    if (response.statusCode() != 200 || !reply.has("id")) {
      throw new IOException("no JSON-RPC reply; the HTTP status is " + response.statusCode());
    }
    return reply.path("result");
  }

  /** Returns a sector's openings from the first storage server that has them. */
  byte[] fetchVanillaProof(long minerId, long proofType, JsonNode sector) throws IOException {
    var sectorId = Map.of("Miner", minerId, "Number", sector.path("SectorNumber"));
    int fileTypes = sector.path("Update").asBoolean(false) ? UPDATE_FILE_TYPES : SEALED_FILE_TYPES;
    var request = Map.of("Miner", minerId, "Sector", sector, "ProofType", proofType);
    IOException failure = new IOException("no storage path has the sector");
    for (JsonNode storage : call("StorageFindSector", sectorId, fileTypes, 0, false)) {
      for (JsonNode baseUrl : storage.path("BaseURLs")) {
        String url = baseUrl.asString("") + "/vanilla/single";
        try {
          HttpResponse<byte[]> response = post(URI.create(url), request);
          if (response.statusCode() == 200 && response.body().length > 0) {
            return response.body();
          }
          failure = new IOException(url + ": HTTP status " + response.statusCode());
        } catch (IOException | IllegalArgumentException e) {
          failure = new IOException(url + ": " + e.getMessage(), e);
        }
      }
    }
    throw failure;
  }

  private HttpResponse<byte[]> post(URI uri, Object body) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(uri)
            .timeout(REPLY_TIMEOUT)
            .header("Authorization", "Bearer " + miner.token())
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))
            .build();
    try {
      return http.send(request, BodyHandlers.limiting(BodyHandlers.ofByteArray(), MAX_REPLY_BYTES));
    } catch (IOException e) {
      throw e.getMessage() == null ? new IOException("cannot connect", e) : e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
