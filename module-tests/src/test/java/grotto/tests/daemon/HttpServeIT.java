package grotto.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged daemon's HTTP service, driven by other programs. */
@Tag("snarkjs")
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpServeIT {
  private static final String SECRET = "918273645546372819";

  @TempDir Path directory;
  @AutoClose private DaemonProcess daemon;
  private Launcher grotto;
  private String url;

  @BeforeEach
  void startDaemon() throws Exception {
    Path keys = Files.createDirectory(directory.resolve("keys"));
    Multiplier.installKey(keys);
    Multiplier.installGenerator(keys);
    grotto =
        Launcher.grotto()
            .in(directory)
            .with("GROTTO_DAEMON_LISTEN", "unix://" + directory.resolve("s"))
            .with("GROTTO_CIRCOM_WITNESS_TIMEOUT", "2s")
            .with("GROTTO_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    daemon =
        DaemonProcess.start(
            grotto.builder(
                "serve",
                "--backend=cpu",
                "--log-level=debug",
                "--http-listen=127.0.0.1:0",
                "--circom-directory=keys"),
            directory.resolve("log"));
    url =
        Pattern.compile("HTTP service at (\\S+)")
            .matcher(daemon.readLog())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
  }

  private String runCurl(Object... arguments) {
    return Launcher.program("curl", "-sS", "--noproxy", "*")
        .in(directory)
        .run(arguments)
        .succeeds();
  }

  @Test
  void curlGetsAProofThatSnarkjsAcceptsAndNoInputIsLogged() throws Exception {
    String key = url + "v1/keys/multiplier/";
    String inputs = Multiplier.formatInputs(Long.parseLong(SECRET));
    JsonNode reply = JsonMapper.shared().readTree(runCurl("--json", inputs, key + "prove"));
    Files.writeString(directory.resolve("proof.json"), reply.get("proof").toString());
    Files.writeString(directory.resolve("public.json"), reply.get("publicSignals").toString());
    runCurl("-o", "vk.json", key + "verification-key");
    Launcher.program("snarkjs", "groth16", "verify")
        .in(directory)
        .run("vk.json", "public.json", "proof.json")
        .succeeds();

    assertThat(runCurl("--json", "{\"left\": 3, \"right\": x" + SECRET + "}", key + "prove"))
        .contains("invalid_input");
    Files.writeString(directory.resolve("input.json"), inputs);
    grotto.run("client", "prove", "--key=multiplier", "input.json", "p.json", "s.json").succeeds();
    assertThat(directory.resolve("s.json")).content().contains("" + 3 * Long.parseLong(SECRET));
    String address = "--addr=" + URI.create(url).getAuthority();
    assertThat(
            grotto
                .run(
                    "bench", "daemon", "--http", address, "--key=multiplier", "input.json", "-n", 4)
                .succeeds())
        .contains("job 3: ", "proofs per second");
    assertThat(daemon.readLog() + grotto.run("client", "metrics").succeeds())
        .contains("INVALID_INPUT", "outcome=\"completed\"} 6")
        .doesNotContain(SECRET);
  }

  /** Matching the schema does not make inputs satisfy a circuit, or put a point on the curve. */
  @Test
  @Tag("deploy")
  void serviceConformsToItsOpenApiDocument() throws Exception {
    Files.writeString(
        directory.resolve("schemathesis.toml"),
        """
        [parameters]
        name = "multiplier"
        [checks]
        positive_data_acceptance.enabled = false
        """);
    Launcher.program("schemathesis", "run", "--max-examples=40", "--seed=1")
        .in(directory)
        .run(url + "openapi.json")
        .succeeds();
  }
}
