package grotto.app.filecoin;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.filecoin.PublishedFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Downloads from gateways on a loopback server. */
class ParameterDownloadTest {
  private static final byte[] CONTENT = "0123456789".repeat(1000).getBytes(US_ASCII);

  /** The digest is from {@code b2sum}. */
  private static final PublishedFile FILE =
      new PublishedFile("test.vk", "v28-test.vk", "QmTest", "4d762fbeb92a06e4f7b7702795076e95");

  private final List<String> ranges = new CopyOnWriteArrayList<>();
  private final CountDownLatch testEnded = new CountDownLatch(1);
  private Duration timeout = Duration.ofSeconds(30);
  private HttpServer server;
  private Path target;
  private Path partial;
  @TempDir private Path directory;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
    target = directory.resolve(FILE.name());
    partial = directory.resolve(FILE.name() + ".partial");
  }

  @AfterEach
  void stopServer() {
    testEnded.countDown();
    server.stop(0);
  }

  @Test
  void aFileIsDownloadedOnlyOnce() throws Exception {
    URI gateway = addGateway("ipfs", exchange -> sendRange(exchange, CONTENT.length));
    fetch(gateway);
    fetch(gateway);

    assertDownloaded("bytes=0-");
  }

  @Test
  void aDroppedConnectionIsResumed() throws Exception {
    fetch(addGateway("ipfs", exchange -> sendRange(exchange, 4000)));

    assertDownloaded("bytes=0-", "bytes=4000-", "bytes=8000-");
  }

  @Test
  void aStalledDownloadFailsAndTheNextRunResumesIt() throws Exception {
    Files.write(partial, Arrays.copyOf(CONTENT, 700));
    timeout = Duration.ofMillis(200);
    URI stalled =
        addGateway(
            "stalled",
            exchange -> {
              sendRange(exchange, 0);
              Uninterruptibles.awaitUninterruptibly(testEnded);
            });

    assertThatExceptionOfType(BackendException.class)
        .isThrownBy(() -> fetch(stalled))
        .withMessageContaining("timed out");
    assertThat(target).doesNotExist();

    timeout = Duration.ofSeconds(30);
    fetch(addGateway("ipfs", exchange -> sendRange(exchange, CONTENT.length)));
    assertThat(target).hasBinaryContent(CONTENT);
    assertThat(ranges).containsOnly("bytes=700-");
  }

  @Test
  void aCompletePartialFileIsRenamed() throws Exception {
    Files.write(partial, CONTENT);
    fetch(addGateway("ipfs", exchange -> exchange.sendResponseHeaders(416, -1)));

    assertDownloaded("bytes=10000-");
  }

  @Test
  void aCorruptPartialFileIsDownloadedAgain() throws Exception {
    Files.write(partial, new byte[700]);
    fetch(addGateway("ipfs", exchange -> sendRange(exchange, CONTENT.length)));

    assertDownloaded("bytes=700-", "bytes=0-");
  }

  @Test
  void aGatewayMayIgnoreTheRange() throws Exception {
    Files.write(partial, Arrays.copyOf(CONTENT, 700));
    fetch(addGateway("ipfs", exchange -> sendWhole(exchange, CONTENT)));

    assertDownloaded("bytes=700-");
  }

  @Test
  void anExistingFileIsReplacedOnlyByOneWithThePublishedDigest() throws Exception {
    Files.writeString(target, "old");
    URI corrupt = addGateway("corrupt", exchange -> sendWhole(exchange, new byte[10]));
    URI missing = addGateway("missing", exchange -> exchange.sendResponseHeaders(404, -1));

    assertThatExceptionOfType(BackendException.class)
        .isThrownBy(() -> fetch(corrupt, missing))
        .withMessageContainingAll("expected " + FILE.digest(), "missing/QmTest: HTTP status 404");
    assertThat(target).hasContent("old");
    assertThat(partial).doesNotExist();

    fetch(corrupt, addGateway("ipfs", exchange -> sendWhole(exchange, CONTENT)));
    assertThat(target).hasBinaryContent(CONTENT);
  }

  @Test
  void checkParamsNamesEveryFileWithAnotherDigest() throws IOException {
    List<PublishedFile> files =
        List.of(
            FILE,
            new PublishedFile("truncated.vk", "truncated", "", FILE.digest()),
            new PublishedFile("absent.vk", "absent", "", FILE.digest()),
            new PublishedFile("dangling.vk", "dangling", "", FILE.digest()));
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> CheckParamsCommand.checkAll(files, directory))
        .withMessageContaining("has no Filecoin parameter files");

    Files.write(target, CONTENT);
    CheckParamsCommand.checkAll(files, directory);

    Files.write(directory.resolve("truncated"), Arrays.copyOf(CONTENT, CONTENT.length - 1));
    Files.createSymbolicLink(directory.resolve("dangling"), directory.resolve("absent"));
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> CheckParamsCommand.checkAll(files, directory))
        .withMessageContaining("files: truncated.vk, dangling.vk;");
  }

  private URI addGateway(String name, HttpHandler handler) {
    server.createContext(
        "/" + name + "/" + FILE.cid(),
        exchange -> {
          try (exchange) {
            ranges.add(exchange.getRequestHeaders().getFirst("Range"));
            handler.handle(exchange);
          }
        });
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/" + name + "/");
  }

  private void fetch(URI... gateways) throws IOException, InterruptedException {
    FetchParamsCommand.fetchAll(
        Set.of(FILE), directory, new ParameterDownloader(List.of(gateways), timeout));
  }

  private void assertDownloaded(String... expectedRanges) {
    assertThat(target).hasBinaryContent(CONTENT);
    assertThat(partial).doesNotExist();
    assertThat(ranges).containsExactly(expectedRanges);
  }

  /** Announces the whole requested range, and sends at most {@code maxBytes} of it. */
  private static void sendRange(HttpExchange exchange, int maxBytes) throws IOException {
    int start =
        Integer.parseInt(exchange.getRequestHeaders().getFirst("Range").replaceAll("\\D", ""));
    exchange
        .getResponseHeaders()
        .add(
            "Content-Range", "bytes %d-%d/%d".formatted(start, CONTENT.length - 1, CONTENT.length));
    exchange.sendResponseHeaders(206, CONTENT.length - start);
    exchange.getResponseBody().write(CONTENT, start, Math.min(maxBytes, CONTENT.length - start));
    exchange.getResponseBody().flush();
  }

  private static void sendWhole(HttpExchange exchange, byte[] content) throws IOException {
    exchange.sendResponseHeaders(200, content.length);
    exchange.getResponseBody().write(content);
  }
}
