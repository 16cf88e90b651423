package grotto.app;

import static com.google.common.collect.ObjectArrays.concat;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ParameterFiles;
import grotto.filecoin.PublishedFile;
import grotto.filecoin.circuit.CircuitId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The {@code grotto filecoin} commands. Those that need parameters get the smallest circuit. */
class FilecoinCommandsTest {
  private static final Path SEALED = Run.FIXTURES.resolve("filecoin");
  private static final Path REQUEST = SEALED.resolve("wpost-2k.json");
  private static final CircuitId WPOST = FilecoinFamily.parseCircuitId("wpost-2k");

  @TempDir private static Path keys;
  @TempDir private Path work;

  @BeforeAll
  static void makeKeys() {
    Run setup = run("test-setup", WPOST, "--params", keys, "--backend", "cpu");

    assertThat(setup.succeeds()).contains(params(keys).toString());
    assertThat(setup.err()).contains("unsafe");
  }

  @Test
  void aSampleIsProvedAndItsProofIsInvalidForAnotherRequest() throws IOException {
    Files.writeString(Files.copy(params(keys), params(work)), "the ceremony's transcript", APPEND);
    Path sample = work.resolve("sample.json");
    Path proof = work.resolve("proof");

    run("sample", WPOST, sample, "--seed", 5).succeeds();
    Run proved = run("prove", sample, proof, "--params", work, "--backend", "cpu", "--json");

    assertThat(proved.succeeds()).contains("wpost-2k", "H MSM");
    assertThat(proved.err()).contains("the chain rejects");
    assertThat(proof).hasSize(192);
    assertThat(run("verify", sample, proof, "--params", work).succeeds()).contains("Valid proof");
    assertThat(run("verify", REQUEST, proof, "--params", work).failsWith(1))
        .contains("Invalid proof");
  }

  @ParameterizedTest
  @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k", "winning-2k"})
  void upstreamsProofsAreAccepted(String name) throws IOException {
    assertThat(verifyUpstreams(name).succeeds()).contains("Valid proof");
  }

  @Test
  void aWrappedCommitOutputIsVerifiedOnlyForItsMinerAndSector() throws IOException {
    verifyUpstreams("porep-2k").succeeds();
    JsonNode request = JsonMapper.shared().readTree(SEALED.resolve("porep-2k.json"));
    Path c1 = Files.write(work.resolve("c1.json"), request.get("vanillaProof").binaryValue());
    Object[] verify = {"verify", c1, SEALED.resolve("porep-2k.proof"), "--params", work};

    assertThat(run(verify).failsWith(2)).contains("--miner");
    run(concat(verify, "--miner=f01000")).succeeds();
    assertThat(run(concat(concat(verify, "--miner=f01000"), "--sector=0")).failsWith(2))
        .contains("is for sector 1, but --sector is 0");
  }

  @Test
  void aSealIsVerifiedFromChainDataAlone() throws IOException {
    String json =
        """
        {
          "kind": "porep",
          "registeredProof": 5,
          "minerId": 1000,
          "sectorNumber": 1,
          "commR": "bagboea4b5abcakneitjenjatey7uz2ovckmp74ct357e2s66e4qs2ytqlshweoti",
          "commD": "baga6ea4seaqei5to6rxcbnacnwm3ix63obhgwnl7ac4gkmgiypumzh2flz7byey",
          "ticket": "FblbFxMHbLC/Wy1GCnpNqzYgoRiicJgV4pX91Pavtvk=",
          "seed": "YwfVV8ACbvLeWRRTinD1XEA9I28pl3kYnQ1zyXJ8h/Y="
        }
        """;
    Files.copy(
        SEALED.resolve("porep-2k.vk"),
        new ParameterFiles(work).verifyingKey(FilecoinFamily.parseCircuitId("porep-2k")));
    Path data = Files.writeString(work.resolve("sector.json"), json);
    Object[] verify = {"verify", data, SEALED.resolve("porep-2k.proof"), "--params", work};

    run(verify).succeeds();
    assertThat(run(concat(verify, "--miner=1001")).failsWith(2)).contains("is for miner 1000");
    Files.writeString(data, json.replace(": 1000", ": 1001"));
    run(verify).failsWith(1);
  }

  @Test
  void fetchParamsRequestsThePublishedCidAndKeepsNoOtherContent() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/ipfs/" + PublishedFile.verifyingKey(WPOST).cid(),
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            Files.copy(SEALED.resolve("wpost-2k.vk"), exchange.getResponseBody());
          }
        });
    server.start();
    try {
      String gateway = "http://127.0.0.1:" + server.getAddress().getPort() + "/ipfs";
      assertThat(run("fetch-params", WPOST, "--params", work, "--gateway", gateway).failsWith(3))
          .contains("the digest is 3960898c965a2d5a1e350b35dda1b0eb, expected 0e0958009936b9d5");
    } finally {
      server.stop(0);
    }
    assertThat(work).isDirectoryNotContaining("glob:**/v28-*");
  }

  @Test
  void checkParamsRejectsTestParameters() {
    assertThat(run("check-params", "--params", keys).failsWith(2))
        .contains("wpost-2k.params, wpost-2k.vk");
  }

  @Test
  void aSealIsNotValidForAnotherMiner() throws IOException {
    verifyUpstreams("porep-2k", "--miner", "f01001").failsWith(1);
  }

  @Test
  void aProofMustHaveTheRequestsPartitions() throws IOException {
    Path proof = Files.copy(SEALED.resolve("wpost-2k.proof"), work.resolve("twice"));
    Files.write(proof, Files.readAllBytes(proof), APPEND);

    assertThat(run("verify", REQUEST, proof, "--params", keys).failsWith(2))
        .contains("twice has 2 partitions, but wpost-2k needs 1");
  }

  @Test
  void testSetupNeedsADirectoryAndNeverOverwrites() throws IOException {
    Path vk = Files.writeString(new ParameterFiles(work).verifyingKey(WPOST), "existing");

    assertThat(run("test-setup", WPOST, "--params", work).failsWith(2))
        .contains("never overwrites");
    assertThat(run("test-setup", WPOST).failsWith(2)).contains("--params");
    assertThat(vk).hasContent("existing");
    assertThat(params(work)).doesNotExist();
  }

  @Test
  void errorsNameTheFileAndKeepTheOldProof() throws IOException {
    Path proof = Files.writeString(work.resolve("proof"), "old");
    Path porep = SEALED.resolve("porep-2k.json");
    Path wrongKey = new ParameterFiles(work).params(FilecoinFamily.parseCircuitId("winning-2k"));
    Files.copy(params(keys), wrongKey);
    Files.write(params(work), Arrays.copyOf(Files.readAllBytes(params(keys)), 1 << 20));

    assertThat(run("prove", porep, proof, "--params", keys, "--miner", 1001).failsWith(2))
        .contains("porep-2k.json: sector 1: replica_id");
    assertThat(run("prove", porep, proof, "--params", keys).failsWith(2))
        .contains("v28-stacked-proof-of-replication", "no such file");
    assertThat(
            run("prove", SEALED.resolve("winning-2k.json"), proof, "--params", work).failsWith(2))
        .contains(wrongKey.toString());
    assertThat(run("prove", REQUEST, proof, "--params", work).failsWith(2))
        .contains(params(work).toString());
    assertThat(proof).hasContent("old");
  }

  @Test
  void shapeGivesUpstreamsCountsAndDigest() {
    assertThat(run("shape", WPOST).succeeds())
        .contains("21866", "214a5baa39256f11225780a6b3ad163f1920f716d5630f784ab76aabc1eb5d56");
    assertThat(run("shape", "wpost-4k").failsWith(2)).contains("2k, 8m, 512m");
  }

  @Test
  void infoSaysThatTestKeysAreNotTheNetworks() {
    assertThat(Run.grotto("info", params(keys)).succeeds())
        .contains("wpost-2k", "not a production");
    assertThat(Run.grotto("info", params(keys), "--checksum").failsWith(2))
        .contains("the published one is 7610b9f82bfc88405b7a832b651ce2f6");
  }

  @Test
  void benchTimesEveryStep() {
    assertThat(Run.grotto("bench", "filecoin", WPOST, "--runs", 1, "--seconds", 0).succeeds())
        .contains("shape wpost-2k", "parse wpost-2k", "check wpost-2k", "witness wpost-2k");
  }

  private Run verifyUpstreams(String name, Object... options) throws IOException {
    Files.copy(
        SEALED.resolve(name + ".vk"),
        new ParameterFiles(work).verifyingKey(FilecoinFamily.parseCircuitId(name)));
    Object[] arguments = {
      "verify", SEALED.resolve(name + ".json"), SEALED.resolve(name + ".proof"), "--params", work
    };
    return run(concat(arguments, options, Object.class));
  }

  private static Path params(Path directory) {
    return new ParameterFiles(directory).params(WPOST);
  }

  private static Run run(Object... arguments) {
    return Run.grotto(concat("filecoin", arguments));
  }
}
