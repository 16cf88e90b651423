package grotto.tests.daemon;

import static grotto.tests.daemon.TestCredentials.TOKEN;
import static grotto.tests.daemon.TestCredentials.withToken;
import static grotto.tests.daemon.TestKeys.SMALL;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.server.net.Tls;
import grotto.server.proto.ProvingEngineGrpc;
import io.grpc.Channel;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may call, and what the daemon rejects at startup. */
class AccessTest extends DaemonFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          listen = '0.0.0.0:9820'                                   | add allowed_networks = [
          listen = '[::]:9820'                                      | add allowed_networks = [
          status_listen = '0.0.0.0:9821'                            | daemon.status_listen = "0.0.0.0:9821" is open
          listen = '0.0.0.0:9820'; allowed_networks = ['10.0.0.0/8'] | witnesses are secret
          allowed_networks = ['10.0.0.0/33']                        | daemon.allowed_networks
          http_listen = '0.0.0.0:9822'; allowed_networks = ['10.0.0.0/8'] | witnesses are secret
          upload_timeout = '0s'                                     | at least 1s
          tls_key = 'key.pem'                                       | set both
          listen = '9820'                                           | neither host:port nor unix
          drain_timeout = 'soon'                                    | not a time
          """)
  void unsafeOrMalformedSettingsAreRejectedWithARemedy(String lines, String remedy) {
    assertThatThrownBy(() -> readSettings(lines.replace(';', '\n'), false))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(remedy);
  }

  @Test
  void onlyTheAllowedNetworksAreServed() throws Exception {
    String ports = "listen = '127.0.0.1:0'\nstatus_listen = '127.0.0.1:0'\n";
    startDaemon(readSettings(ports + "allowed_networks = ['10.0.0.0/8', '::1']", false));
    assertFails(PERMISSION_DENIED, "allowed_networks", this::getMetrics);
    assertThat(getStatusCode(HttpClient.newBuilder(), "")).isEqualTo(403);
    daemon.close();

    startDaemon(readSettings(ports + "allowed_networks = ['10.0.0.0/8', '127.0.0.0/24']", false));
    assertThat(getMetric("cuzk_gpu_workers")).isEqualTo(4);
    assertThat(getStatusCode(HttpClient.newBuilder(), "")).isEqualTo(200);
  }

  @Test
  void allPortsSpeakTlsAndAskForTheToken() throws Exception {
    TestCredentials credentials = TestCredentials.create(tempDirectory);
    startDaemon(
        readSettings(
            "listen = '127.0.0.1:0'\nstatus_listen = '127.0.0.1:0'\nhttp_listen = '127.0.0.1:0'\n"
                + credentials.toToml(),
            false));
    SslContext tls = Tls.createClientContext(Optional.of(credentials.certificate()));
    Channel anonymous =
        closeAfterTest(transport.newChannelBuilder(daemon.address()).sslContext(tls).build());
    for (Channel rejected : new Channel[] {anonymous, withToken(anonymous, TOKEN + "x")}) {
      engine = ProvingEngineGrpc.newBlockingStub(rejected);
      assertFails(UNAUTHENTICATED, "token", this::getMetrics);
    }
    Channel known = withToken(anonymous, TOKEN);
    engine = ProvingEngineGrpc.newBlockingStub(known);
    KEYS.assertProves(KEYS.small, proveWitness(known, SMALL, KEYS.encodeWitness(11, 33), 64), 11);

    HttpClient.Builder https = HttpClient.newBuilder().sslContext(((JdkSslContext) tls).context());
    assertThat(getStatusCode(https, "wrong")).isEqualTo(401);
    assertThat(getStatusCode(https, TOKEN)).isEqualTo(200);
    String api = daemon.httpUrl().orElseThrow();
    assertThat(getStatusCode(https, api + "v1/keys", "wrong")).isEqualTo(401);
    assertThat(getStatusCode(https, api + "v1/keys", TOKEN)).isEqualTo(200);
    assertThat(getStatusCode(https, api + "readyz", "wrong")).isEqualTo(200);
  }

  @Test
  void anotherProgramsSocketAndAPlainFileAreNotReplaced() throws Exception {
    Path path = tempDirectory.resolve("s");
    try (ServerSocketChannel other = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      other.bind(UnixDomainSocketAddress.of(path));
      assertThatThrownBy(() -> startDaemon("")).hasMessageContaining("in use");
    }
    Files.delete(path);
    Files.writeString(path, "data");
    assertThatThrownBy(() -> startDaemon("")).hasMessageContaining("not a socket");
    assertThat(path).hasContent("data");
  }

  private int getStatusCode(HttpClient.Builder builder, String token) throws Exception {
    return getStatusCode(builder, daemon.statusUrl().orElseThrow(), token);
  }

  private static int getStatusCode(HttpClient.Builder builder, String url, String token)
      throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token).build();
    try (HttpClient client = builder.build()) {
      return client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }
  }
}
