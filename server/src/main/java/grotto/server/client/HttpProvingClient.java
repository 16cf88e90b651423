package grotto.server.client;

import com.google.common.net.UrlEscapers;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.server.net.Tls;
import io.netty.handler.ssl.JdkSslContext;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A client of the HTTP port's {@code prove} operation. Its calls block. Thread-safe. */
public final class HttpProvingClient implements AutoCloseable {
  private final ClientSettings settings;
  private final HttpClient client;

  public HttpProvingClient(ClientSettings settings) {
    if (settings.address().file().isPresent()) {
      throw new BadInputException("the HTTP address is " + settings + ", expected host:port");
    }
    settings.requireConfidential("input");
    this.settings = settings;
    HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    if (settings.useTls()) {
      builder.sslContext(
          ((JdkSslContext) Tls.createClientContext(settings.trustedCertificate())).context());
    }
    client = builder.build();
  }

  /** Sends input JSON or a {@code .wtns} file's content, and returns the reply's JSON. */
  public String prove(String key, byte[] body, boolean isInputJson, @Nullable Duration timeout)
      throws InterruptedException {
    String url =
        "%s://%s/v1/keys/%s/prove"
            .formatted(
                settings.useTls() ? "https" : "http",
                settings.address(),
                UrlEscapers.urlPathSegmentEscaper().escape(key));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .header("Content-Type", isInputJson ? "application/json" : "application/octet-stream")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    settings.token().ifPresent(token -> request.header("Authorization", "Bearer " + token));
    if (timeout != null) {
      request.timeout(timeout);
    }
    HttpResponse<String> response;
    try {
      response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new BackendException("no answer from " + url + ": " + e, e);
    }
    if (response.statusCode() == 200) {
      return response.body();
    }
    String message = url + ": status " + response.statusCode() + ": " + response.body();
    if (response.statusCode() == 422) {
      throw new FalseStatementException(message);
    }
    boolean isServerFailure = response.statusCode() == 429 || response.statusCode() >= 500;
    throw isServerFailure ? new BackendException(message) : new BadInputException(message);
  }

  @Override
  public void close() {
    client.close();
  }
}
