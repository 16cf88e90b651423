package grotto.tests.adapters;

import static grotto.tests.adapters.FakeMiner.ADMIN_TOKEN;
import static grotto.tests.adapters.FakeMiner.JSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.app.common.Configuration;
import grotto.app.daemon.DaemonSettingsReader;
import grotto.filecoin.ProofRequest;
import grotto.prover.backends.Backends;
import grotto.prover.engine.Engine;
import grotto.server.lotus.LotusWorker;
import grotto.server.lotus.MinerApiInfo;
import grotto.server.lotus.WorkerRole;
import grotto.server.net.Address;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The protocol, on calls that need no key. {@link AdaptersPeerIT} makes real proofs. */
@Timeout(300)
class LotusWorkerTest {
  private static final Object SECTOR =
      Map.of("ID", Map.of("Miner", 1000, "Number", 1), "ProofType", 5);

  @TempDir Path directory;
  private final HttpClient http = HttpClient.newHttpClient();
  private FakeMiner miner;
  private LotusWorker worker;
  private String url;

  @BeforeEach
  void startMiner() throws IOException {
    miner = new FakeMiner();
  }

  @AfterEach
  void stop() throws IOException {
    try (FakeMiner _ = miner;
        LotusWorker _ = worker) {
      http.shutdownNow();
    }
  }

  private void startWorker(String token, String address, WorkerRole... roles) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("grotto.toml"), "srs.param_cache = '" + directory + "'");
    worker =
        LotusWorker.start(
            new DaemonSettingsReader(new Configuration(Optional.of(file), Map.of()), true)
                .readSettings(),
            Engine.builder(Backends.builder().backend("cpu").build()),
            MinerApiInfo.parse(miner.formatApiInfo(token)),
            Address.parse(address),
            Set.of(roles));
  }

  private void connectWorker(WorkerRole... roles) throws Exception {
    startWorker(ADMIN_TOKEN, "127.0.0.1:0", roles);
    url = miner.workerUrls.take();
  }

  private HttpResponse<String> post(String token, String body) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url))
            .header("Authorization", "Bearer " + token)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private JsonNode call(String method, Object... parameters) throws Exception {
    var request = Map.of("id", 1, "method", "Filecoin." + method, "params", parameters);
    return JSON.readTree(post(ADMIN_TOKEN, JSON.writeValueAsString(request)).body());
  }

  @Test
  void eachRoleIsAWorkerThatOnlyAdministratorsCanCall() throws Exception {
    connectWorker(WorkerRole.SEALING, WorkerRole.WINNING_POST);
    assertThat(url).isEqualTo("http://" + worker.address() + "/rpc/v0");
    assertThat(call("TaskTypes").get("result").propertyNames())
        .containsOnly("seal/v0/commit/2", "seal/v0/provereplicaupdate/2");
    JsonNode sealingSession = call("Session").get("result");
    url = miner.workerUrls.take();
    assertThat(call("TaskTypes").get("result").propertyNames())
        .containsOnly("post/v0/winningproof");
    assertThat(call("Session").get("result")).isNotEqualTo(sealingSession);

    assertThat(post(FakeMiner.READ_TOKEN, "{}").statusCode()).isEqualTo(401);
    assertThat(post("unknown", "{}").statusCode()).isEqualTo(401);
  }

  @Test
  void badCallsGetErrorsAndTheWorkerContinues() throws Exception {
    connectWorker(WorkerRole.SEALING);
    assertThat(post(ADMIN_TOKEN, "{\"id\":1,\"meth").body()).contains("-32700");
    assertThat(post(ADMIN_TOKEN, "[]").body()).contains("expected a JSON-RPC request");
    assertThat(call("SealPreCommit1").at("/error/code").asInt()).isEqualTo(-32601);
    assertThat(call("SealCommit2", SECTOR, "?").toString()).contains("params/1: expected base64");
    assertThat(call("TaskEnable", "seal/v0/precommit/1").has("error")).isTrue();

    call("TaskDisable", "seal/v0/commit/2");
    assertThat(call("TaskTypes").get("result")).hasSize(1);
    call("SetEnabled", false);
    assertThat(call("Session").toString()).contains("worker disabled");
    call("SetEnabled", true);
    assertThat(call("Session").get("result")).isEqualTo(call("ProcessSession").get("result"));
  }

  @Test
  void resultSurvivesAMinerRestartAndDelaysShutdown() throws Exception {
    connectWorker(WorkerRole.SEALING);
    miner.acceptsResults = false;
    JsonNode callId = call("SealCommit2", SECTOR, new byte[] {'{'}).get("result");
    miner.rejectedResults.take();
    miner.session = UUID.randomUUID();
    assertThat(miner.workerUrls.take()).isEqualTo(url);

    call("Shutdown");
    assertThat(call("Session").get("result").asString()).isEqualTo(new UUID(0, 0).toString());
    miner.acceptsResults = true;
    worker.awaitTermination();
    JsonNode result = miner.results.remove();
    assertThat(result.get("method").asString()).isEqualTo("Filecoin.ReturnSealCommit2");
    assertThat(result.at("/params/0")).isEqualTo(callId);
    assertThat(result.at("/params/2/Message").asString()).isNotEmpty();
  }

  @Test
  void unreadableAndInvalidSectorsAreSkipped() throws Exception {
    connectWorker(WorkerRole.WINDOW_POST);
    ProofRequest request = DamoclesTasks.readFixture("wpost-2k");
    List<Object> sectors = new ArrayList<>();
    long number = 0;
    for (ByteBuffer opening : request.vanillaProofs()) {
      byte[] bytes = new byte[opening.remaining()];
      opening.get(0, bytes);
      number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong();
      sectors.add(Map.of("SectorNumber", number));
      miner.openings.put(number, bytes);
    }
    Object[] parameters = {request.registeredProof(), 1000, sectors, 0, request.randomness()};
    JsonNode expected = JSON.readTree("[{\"Miner\":1000,\"Number\":" + number + "}]");
    assertThat(call("GenerateWindowPoSt", parameters).at("/error/message").asString())
        .as("valid openings get as far as the key")
        .contains("no such file");

    // The sector's comm_r follows its number.
    miner.openings.get(number)[Long.BYTES] ^= 1;
    assertThat(call("GenerateWindowPoSt", parameters).at("/result/Skipped")).isEqualTo(expected);
    miner.openings.remove(number);
    assertThat(call("GenerateWindowPoSt", parameters).at("/result/Skipped")).isEqualTo(expected);
  }

  @Test
  void openAddressAndWrongTokenStopTheStart() throws Exception {
    assertThatThrownBy(() -> startWorker(ADMIN_TOKEN, "0.0.0.0:0", WorkerRole.SEALING))
        .hasMessageContaining("allowed_networks");
    startWorker("expired", "127.0.0.1:0", WorkerRole.SEALING);
    assertThatThrownBy(worker::awaitTermination)
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("token");
  }

  @ParameterizedTest
  @CsvSource({
    "a.b-c_d:/ip4/127.0.0.1/tcp/2345/http, http://127.0.0.1:2345/rpc/v0",
    "MINER_API_INFO=t:/ip6/::1/tcp/2345, http://[::1]:2345/rpc/v0",
    "t:/dns4/localhost/tcp/443/wss, https://localhost:443/rpc/v0",
    "t:ws://localhost:2345/, http://localhost:2345/rpc/v0"
  })
  void parsesEveryFormOfMinerAddress(String text, String endpoint) {
    assertThat(MinerApiInfo.parse(text)).hasToString(endpoint);
    assertThatThrownBy(() -> MinerApiInfo.parse("secret:" + text))
        .isInstanceOf(BadInputException.class)
        .hasMessageNotContaining("secret");
  }
}
