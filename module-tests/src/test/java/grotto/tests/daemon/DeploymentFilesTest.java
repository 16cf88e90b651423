package grotto.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The files in {@code deploy/}, other than HAProxy's. */
class DeploymentFilesTest extends HttpFixture {
  private static final Path ALERTS = Launcher.ROOT.resolve("deploy/alerts.yml");
  private static final Path MANIFESTS = Launcher.ROOT.resolve("deploy/kubernetes.yaml");

  @Test
  void alertRulesUseOnlyMetricsThatTheDaemonExports() throws Exception {
    startDaemon("");
    postWitness(PROVE, 11, 33);
    String metrics = getMetrics();
    assertThat(
            Pattern.compile("\\b(grotto|cuzk)_\\w+")
                .matcher(Files.readString(ALERTS))
                .results()
                .map(MatchResult::group))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(metrics).contains("\n" + name + "{"));
  }

  @Test
  @Tag("deploy")
  void alertRulesFireAsExpected() {
    Launcher promtool = Launcher.program("promtool");
    promtool.run("check", "rules", ALERTS).succeeds();
    promtool.run("test", "rules", Launcher.FIXTURES.resolve("alerts-test.yml")).succeeds();
  }

  @Test
  @Tag("deploy")
  void manifestsMatchTheKubernetesSchemas() {
    assertThat(Launcher.program("kubernetes-validate", "--strict").run(MANIFESTS).succeeds())
        .containsIgnoringCase("deployment/grotto");
  }

  @Test
  void daemonAcceptsTheConfigurationInTheManifests() throws Exception {
    String manifests = Files.readString(MANIFESTS);
    String toml =
        manifests.substring(manifests.indexOf("listen = "), manifests.indexOf("    [circom]"));
    TestCredentials credentials = TestCredentials.create(tempDirectory);
    environment.remove("GROTTO_DAEMON_HTTP_LISTEN");
    environment.put("GROTTO_DAEMON_TLS_CERTIFICATE", credentials.certificate().toString());
    environment.put("GROTTO_DAEMON_TLS_KEY", credentials.key().toString());
    environment.put("GROTTO_DAEMON_TOKEN_FILE", credentials.tokenFile().toString());
    var settings = readSettings(toml, false);
    assertThat(settings.httpAddress().orElseThrow().isLocal()).isFalse();
    assertThat(manifests)
        .contains(
            "terminationGracePeriodSeconds: "
                + settings.drainDelay().plus(settings.drainTimeout()).plusSeconds(35).toSeconds());
  }
}
