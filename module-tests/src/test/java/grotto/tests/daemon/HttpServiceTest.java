package grotto.tests.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import grotto.tests.engine.Waiting;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The HTTP service, with witnesses. {@link CircomInputsTest} has the cases that need circom. */
class HttpServiceTest extends HttpFixture {
  private CompletableFuture<HttpResponse<String>> postAsync(String path, String type, byte[] body) {
    return http.sendAsync(
        newPostRequest(toUri(path), type, body).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static String readStatusLine(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(12), UTF_8);
  }

  private void replaceKey(Path source) throws IOException {
    Path temporary = Files.copy(source, keyDirectory.resolve(".incomplete.zkey"));
    Files.move(temporary, keyDirectory.resolve("multiplier.zkey"), REPLACE_EXISTING);
  }

  @Test
  void provesExportsTheKeyAndReportsMetrics() throws Exception {
    startDaemon("status_listen = '127.0.0.1:0'");
    Multiplier.assertProves(postWitness(PROVE, 11, 33).body(), 11);
    assertProblem(postWitness(PROVE, 11, 34), 422, "false_statement", "does not satisfy");
    assertThat(parseBody(getPath("v1/keys/multiplier/verification-key")))
        .isEqualTo(
            JsonMapper.shared().readTree(Multiplier.DIRECTORY.resolve("verification_key.json")));
    assertThat(getMetrics())
        .contains(
            "grotto_key_proofs_total{key=\"multiplier\",outcome=\"completed\"} 1",
            "grotto_key_proofs_total{key=\"multiplier\",outcome=\"invalid\"} 1",
            "grotto_key_witness_seconds_bucket{key=\"multiplier\",le=\"+Inf\"} 1",
            "grotto_key_queue_seconds_bucket{key=\"multiplier\",le=\"120.0\"} 1",
            "grotto_key_proof_seconds_count{key=\"multiplier\"} 1");
    assertThat(
            sendRequest(HttpRequest.newBuilder(URI.create(daemon.statusUrl().orElseThrow())))
                .body())
        .contains("<td>multiplier</td><td>1</td><td>1</td><td>0</td>");
  }

  @Test
  void concurrentVerificationsShareBatchesAndGetTheirOwnResults() throws Exception {
    startDaemon("");
    String valid = postWitness(PROVE, 11, 33).body();
    List<CompletableFuture<HttpResponse<String>>> replies = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      String statement = i % 9 == 4 ? valid.replace("\"33\"", "\"34\"") : valid;
      replies.add(postAsync(VERIFY, JSON, statement.getBytes(UTF_8)));
    }
    for (int i = 0; i < 64; i++) {
      assertThat(parseBody(replies.get(i).get()).get("valid").asBoolean()).isEqualTo(i % 9 != 4);
    }
    assertThat(getMetric("grotto_key_verifications_total")).isEqualTo(64);
    assertThat(getMetric("grotto_key_verification_batches_total")).isLessThan(64);

    String productPlusModulus =
        "21888242871839275222246405745257275088548364400416034343698204186575808495650";
    assertProblem(
        postJson(VERIFY, valid.replace("\"33\"", '"' + productPlusModulus + '"')),
        400,
        "invalid_input",
        "publicSignals");
    assertProblem(postJson(VERIFY, valid + " ".repeat(100_000)), 413, "too_large", "limit");
  }

  @Test
  void forgeableKeyProvesButIsNotVerifiedOrExportedUnlessAllowed() throws Exception {
    Path fixture = Launcher.FIXTURES.resolve("forgeable-key");
    Files.copy(fixture.resolve("nophase2.zkey"), keyDirectory.resolve("forgeable.zkey"));
    byte[] witness = Files.readAllBytes(fixture.resolve("witness.wtns"));
    startDaemon(readSettings("listen = '127.0.0.1:0'", false));
    HttpResponse<String> proof = postAsync("v1/keys/forgeable/prove", WITNESS, witness).get();
    assertThat(proof.statusCode()).as(proof.body()).isEqualTo(200);
    assertProblem(postJson("v1/keys/forgeable/verify", proof.body()), 409, "unsupported", "forge");
    assertProblem(getPath("v1/keys/forgeable/verification-key"), 409, "unsupported", "forge");
    daemon.close();

    startDaemon("");
    assertThat(postJson("v1/keys/forgeable/verify", proof.body()).body()).contains("true");
    assertThat(getPath("v1/keys/forgeable/verification-key").statusCode()).isEqualTo(200);
  }

  @Test
  void keyChangesTakeEffectWithTheNextRequestWhileARunningJobKeepsItsKey() throws Exception {
    startDaemon("");
    blockDevices();
    var running = postAsync(PROVE, WITNESS, KEYS.encodeWitness(11, 33).toByteArray());
    awaitMetric("cuzk_running_jobs", 1);
    replaceKey(KEYS.wider.file);
    var next = postAsync(PROVE, WITNESS, KEYS.encodeWitness(5, 15).toByteArray());
    awaitMetric("cuzk_running_jobs", 2);
    unblockDevices.countDown();
    Multiplier.assertProves(running.get().body(), 11);
    assertThat(postJson("v1/keys/wider/verify", next.get().body()).body()).contains("true");
    assertThat(postJson(VERIFY, next.get().body()).body()).contains("true");
    assertThat(postJson(VERIFY, running.get().body()).body()).contains("false");

    replaceKey(Multiplier.DIRECTORY.resolve("circuit.r1cs"));
    assertProblem(postWitness(PROVE, 11, 33), 500, "internal", "\"multiplier\"");
    assertProblem(postJson(VERIFY, "{}"), 500, "internal", "\"multiplier\"");

    Files.copy(KEYS.small.file, keyDirectory.resolve("new ü+\"key\".zkey"));
    assertThat(postWitness("v1/keys/new%20%C3%BC+%22key%22/prove", 1, 3).statusCode())
        .isEqualTo(200);
    Files.delete(keyDirectory.resolve("multiplier.zkey"));
    assertProblem(postWitness(PROVE, 11, 33), 404, "not_found", "multiplier");
    assertThat(parseBody(getPath("v1/keys")).findValuesAsString("name"))
        .containsExactly("new ü+\"key\"", "small", "wider");
    Waiting.waitUntil(() -> !getMetrics().contains("multiplier"));
    assertThat(getMetric("grotto_keys_resident")).isOne();
  }

  @Test
  void namesCannotLeaveTheKeyDirectory() throws Exception {
    Multiplier.installKey(tempDirectory);
    startDaemon("");
    assertProblem(postWitness("v1/keys/..%2Fmultiplier/prove", 11, 33), 404, "not_found", "key");
    assertProblem(getPath("v1/keys/a%00b/verification-key"), 404, "not_found", "key");
  }

  @Test
  void requestsThatAWebPageCanCauseAreRejected() throws Exception {
    startDaemon("");
    byte[] witness = KEYS.encodeWitness(11, 33).toByteArray();
    assertProblem(
        sendRequest(newPostRequest(toUri(PROVE), WITNESS, witness).header("Origin", "null")),
        403,
        "forbidden",
        "web pages");
    assertProblem(
        sendRequest(newPostRequest(toUri(PROVE), "text/plain", witness)),
        415,
        "unsupported_media_type",
        JSON);
    assertThat(getPath("v1/keys").headers().firstValue("Access-Control-Allow-Origin")).isEmpty();
    try (Socket rebound = openRawPost("page.example", WITNESS, witness.length, witness)) {
      assertThat(readStatusLine(rebound)).endsWith("403");
    }
    assertProblem(getPath(PROVE), 405, "method_not_allowed", "POST");
    assertProblem(postJson(PROVE, "{}"), 409, "unsupported", ".wtns");
  }

  @Test
  void fullQueueGives429AndADisconnectCancelsTheJob() throws Exception {
    startDaemon("max_jobs = 1");
    blockDevices();
    byte[] witness = KEYS.encodeWitness(11, 33).toByteArray();
    try (Socket _ = openRawPost("localhost", WITNESS, witness.length, witness)) {
      awaitMetric("cuzk_running_jobs", 1);
      HttpResponse<String> rejected = postWitness(PROVE, 11, 33);
      assertProblem(rejected, 429, "overloaded", "max_jobs");
      assertThat(rejected.headers().firstValue("Retry-After")).contains("1");
    }
    awaitMetric("grotto_proofs_cancelled_total", 1);
  }

  @Test
  void oversizedAndStalledUploadsAreEnded() throws Exception {
    startDaemon("max_request_bytes = '1MiB'\nupload_timeout = '1s'");
    try (Socket oversized = openRawPost("localhost", WITNESS, 2 << 20, new byte[0]);
        Socket stalled = openRawPost("localhost", WITNESS, 500_000, new byte[1000])) {
      assertThat(readStatusLine(oversized)).endsWith("413");
      assertThat(readStatusLine(stalled)).endsWith("408");
      awaitIdle();
    }
  }

  @Test
  void drainingDaemonIsAliveButNotReady() throws Exception {
    startDaemon("");
    assertThat(getPath("readyz").statusCode()).isEqualTo(200);
    daemon.drain();
    assertThat(getPath("healthz").statusCode()).isEqualTo(200);
    assertProblem(getPath("readyz"), 503, "not_ready", "stopping");
    assertProblem(postWitness(PROVE, 11, 33), 503, "stopping", "stopping");
  }
}
