package grotto.tests.daemon;

import static grotto.tests.daemon.TestCredentials.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import grotto.server.net.Address;
import grotto.server.net.Tls;
import grotto.server.net.Transport;
import grotto.server.proto.Circom.ListKeysRequest;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.CircomProverGrpc;
import grotto.server.proto.ProvingEngineGrpc;
import grotto.tests.Launcher;
import grotto.tests.engine.Waiting;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code deploy/haproxy.cfg} in front of daemons on 127.0.0.2 to 127.0.0.4. No client retries. */
@Tag("deploy")
@Timeout(value = 3600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BalancerIT {
  private static final int CLIENT_COUNT = 12;
  private static final TestKeys KEYS = TestKeys.shared();

  @TempDir Path directory;
  @AutoClose private final Closer resources = Closer.create();
  private final Transport transport = resources.register(new Transport());
  private final AtomicInteger nextIndex = new AtomicInteger();
  private volatile boolean hasRestarted;
  private int grpcPort;
  private int statusPort;
  private int httpPort;
  private String daemonToml = "";
  private HttpClient http;
  private Channel channel;

  @BeforeEach
  void choosePorts() throws IOException {
    InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
    try (ServerSocket first = new ServerSocket(0, 1, loopback);
        ServerSocket second = new ServerSocket(0, 1, loopback);
        ServerSocket third = new ServerSocket(0, 1, loopback)) {
      grpcPort = first.getLocalPort();
      statusPort = second.getLocalPort();
      httpPort = third.getLocalPort();
    }
    Multiplier.installKey(directory);
  }

  @Test
  void everyRequestGetsItsProofThroughAKillAndARestart() throws Exception {
    runWithFailures(400);
  }

  @Test
  @Tag("large")
  void fiveThousandRequests() throws Exception {
    runWithFailures(5000);
  }

  @Test
  void plaintextGrpcFailsOverAsCurioNeeds() throws Exception {
    startDaemon(3);
    startHaproxy(Launcher.program("haproxy"));
    ManagedChannel plaintext =
        transport.newChannelBuilder(Address.parse("127.0.0.1:" + grpcPort)).usePlaintext().build();
    resources.register(plaintext::shutdownNow);
    var stub = ProvingEngineGrpc.newBlockingStub(plaintext).withWaitForReady();
    KEYS.assertProves(stub.prove(TestKeys.toProveRequest(TestKeys.newPost("", 1))).getResult(), 1);
  }

  private void runWithFailures(int minRequestCount) throws Exception {
    Multiplier.installGenerator(directory);
    TestCredentials credentials = TestCredentials.create(directory);
    daemonToml = credentials.toToml();
    DaemonProcess killed = startDaemon(1);
    DaemonProcess drained = startDaemon(2);
    startDaemon(3);
    Path pem =
        Files.writeString(
            directory.resolve("haproxy.pem"),
            Files.readString(credentials.certificate()) + Files.readString(credentials.key()));
    startHaproxy(
        Launcher.program("haproxy")
            .with("GROTTO_CERTIFICATE", pem)
            .with("GROTTO_CA", credentials.certificate()));
    connectClients(Tls.createClientContext(Optional.of(credentials.certificate())));

    ExecutorService executor = Executors.newFixedThreadPool(CLIENT_COUNT);
    resources.register(executor::shutdownNow);
    Callable<Integer> client = () -> sendRequests(minRequestCount);
    var clients = Stream.generate(() -> executor.submit(client)).limit(CLIENT_COUNT).toList();
    // A client ends before the restart only by failing.
    Waiting.waitUntil(
        () -> nextIndex.get() > minRequestCount / 4 || clients.stream().anyMatch(Future::isDone));
    killed.close();
    drained.process().destroy();
    assertThat(drained.process().waitFor()).isZero();
    assertThat(killed.readLog()).contains("proved by");
    assertThat(drained.readLog()).contains("proved by");
    DaemonProcess restarted = startDaemon(2);
    Waiting.waitUntil(
        () ->
            restarted.readLog().contains("proved by") || clients.stream().anyMatch(Future::isDone));
    hasRestarted = true;
    int provedCount = 0;
    for (Future<Integer> finished : clients) {
      provedCount += finished.get();
    }
    assertThat(provedCount).isGreaterThanOrEqualTo(minRequestCount);
    System.out.println(provedCount + " requests got their own valid proof");
  }

  private int sendRequests(int minRequestCount) throws Exception {
    WitnessHeader header = WitnessHeader.newBuilder().setKey("multiplier").build();
    int provedCount = 0;
    while (nextIndex.get() < minRequestCount || !hasRestarted) {
      int right = nextIndex.incrementAndGet();
      String inputs = Multiplier.formatInputs(right);
      var witness = KEYS.encodeWitness(right, 3L * right);
      String reply =
          switch (right % 4) {
            case 0 -> postHttp("prove", HttpFixture.JSON, inputs.getBytes(UTF_8));
            case 1 -> postHttp("prove", HttpFixture.WITNESS, witness.toByteArray());
            case 2 -> Multiplier.toJson(DaemonFixture.proveWitness(channel, header, witness, 128));
            default ->
                Multiplier.toJson(
                    CircomProverGrpc.newBlockingStub(channel)
                        .proveInputs(CircomInputsTest.newRequest(inputs)));
          };
      Multiplier.assertProves(reply, right);
      if (right % 10 == 0) {
        assertThat(postHttp("verify", HttpFixture.JSON, reply.getBytes(UTF_8))).contains("true");
      }
      provedCount++;
    }
    return provedCount;
  }

  private String postHttp(String operation, String contentType, byte[] body) throws Exception {
    URI uri = URI.create("https://127.0.0.1:" + httpPort + "/v1/keys/multiplier/" + operation);
    HttpResponse<String> response =
        http.send(
            HttpFixture.newPostRequest(uri, contentType, body)
                .header("Authorization", "Bearer " + TOKEN)
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }

  private void connectClients(SslContext tls) {
    http = HttpClient.newBuilder().sslContext(((JdkSslContext) tls).context()).build();
    resources.register(http::shutdownNow);
    ManagedChannel secure =
        transport.newChannelBuilder(Address.parse("127.0.0.1:" + grpcPort)).sslContext(tls).build();
    resources.register(secure::shutdownNow);
    channel = TestCredentials.withToken(secure, TOKEN);
    Waiting.waitUntil(this::isBalancerReady);
  }

  /** A daemon's first TLS handshake can be slow enough to fail HAProxy's first check. */
  private boolean isBalancerReady() {
    try {
      CircomProverGrpc.newBlockingV2Stub(channel)
          .withWaitForReady()
          .listKeys(ListKeysRequest.getDefaultInstance());
      URI uri = URI.create("https://127.0.0.1:" + httpPort + "/readyz");
      return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding())
              .statusCode()
          == 200;
    } catch (StatusException | IOException notYet) {
      return false;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static String getHost(int daemonNumber) {
    return "127.0.0." + (daemonNumber + 1);
  }

  private DaemonProcess startDaemon(int number) throws IOException {
    Path configuration =
        Files.writeString(
            directory.resolve(number + ".toml"),
            """
            srs.param_cache = '%1$s'
            [daemon]
            listen = '%2$s:%3$d'
            status_listen = '%2$s:%4$d'
            http_listen = '%2$s:%5$d'
            drain_delay = '15s'
            """
                    .formatted(KEYS.directory, getHost(number), grpcPort, statusPort, httpPort)
                + daemonToml);
    DaemonProcess daemon =
        DaemonProcess.start(
            Launcher.grotto()
                .with("GROTTO_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx512m")
                .with("GROTTO_CIRCOM_DIRECTORY", directory)
                .builder("serve", "--backend=cpu", "--allow-test-params", "-c", configuration),
            directory.resolve(number + ".log"));
    resources.register(daemon::close);
    return daemon;
  }

  private void startHaproxy(Launcher haproxy) throws IOException {
    for (int number = 1; number <= 3; number++) {
      haproxy.with("GROTTO_HOST_" + number, getHost(number));
    }
    haproxy
        .with("GROTTO_GRPC_PORT", grpcPort)
        .with("GROTTO_STATUS_PORT", statusPort)
        .with("GROTTO_HTTP_PORT", httpPort);
    Path configuration = Launcher.ROOT.resolve("deploy/haproxy.cfg");
    assertThat(haproxy.run("-c", "-f", configuration).err()).isEmpty();
    Process process =
        haproxy.builder("-f", configuration).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    resources.register(() -> process.destroyForcibly().onExit().join());
  }
}
