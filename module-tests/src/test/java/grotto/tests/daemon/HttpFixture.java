package grotto.tests.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A daemon with an HTTP port, and a key directory that holds {@link Multiplier}'s key. */
abstract class HttpFixture extends DaemonFixture {
  static final String JSON = "application/json";
  static final String WITNESS = "application/octet-stream";
  static final String PROVE = "v1/keys/multiplier/prove";
  static final String VERIFY = "v1/keys/multiplier/verify";

  @AutoClose
  final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Path keyDirectory;

  @BeforeEach
  void createKeyDirectory() throws IOException {
    keyDirectory = Files.createDirectory(tempDirectory.resolve("key directory"));
    Multiplier.installKey(keyDirectory);
    environment.put("GROTTO_CIRCOM_DIRECTORY", keyDirectory.toString());
    environment.put("GROTTO_DAEMON_HTTP_LISTEN", "127.0.0.1:0");
  }

  URI toUri(String path) {
    return URI.create(daemon.httpUrl().orElseThrow() + path);
  }

  static HttpRequest.Builder newPostRequest(URI uri, String contentType, byte[] body) {
    return HttpRequest.newBuilder(uri)
        .header("Content-Type", contentType)
        .POST(HttpRequest.BodyPublishers.ofByteArray(body));
  }

  HttpResponse<String> sendRequest(HttpRequest.Builder request) throws Exception {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> getPath(String path) throws Exception {
    return sendRequest(HttpRequest.newBuilder(toUri(path)));
  }

  HttpResponse<String> postJson(String path, String json) throws Exception {
    return sendRequest(newPostRequest(toUri(path), JSON, json.getBytes(UTF_8)));
  }

  HttpResponse<String> postWitness(String path, long right, long product) throws Exception {
    return sendRequest(
        newPostRequest(toUri(path), WITNESS, KEYS.encodeWitness(right, product).toByteArray()));
  }

  /** Sends a request's head for {@code contentLength} bytes, and then {@code body}. */
  Socket openRawPost(String host, String contentType, long contentLength, byte[] body)
      throws IOException {
    Socket socket = new Socket(toUri("").getHost(), toUri("").getPort());
    String head =
        "POST /%s HTTP/1.1\r\nHost: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
            .formatted(PROVE, host, contentType, contentLength);
    socket.getOutputStream().write(head.getBytes(UTF_8));
    socket.getOutputStream().write(body);
    return socket;
  }

  static JsonNode parseBody(HttpResponse<String> response) {
    return JsonMapper.shared().readTree(response.body());
  }

  void assertProblem(HttpResponse<String> response, int status, String code, String... details) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
    JsonNode problem = parseBody(response);
    assertThat(problem.get("status").asInt()).isEqualTo(status);
    assertThat(problem.get("code").asString()).isEqualTo(code);
    assertThat(problem.get("detail").asString())
        .contains(details)
        .doesNotContain(keyDirectory.getFileName().toString());
  }
}
