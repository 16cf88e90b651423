package grotto.tests.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import grotto.filecoin.sample.Samples;
import grotto.server.net.Address;
import grotto.server.net.Transport;
import grotto.server.proto.ProvingEngineGrpc;
import grotto.tests.Launcher;
import grotto.tests.engine.FaultyBackend;
import grotto.tests.engine.Waiting;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** The packaged daemon and client, as processes. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeIT {
  private static final TestKeys KEYS = TestKeys.shared();

  @TempDir Path tempDirectory;
  private Launcher grotto;
  private String address;
  private DaemonProcess daemon;

  @BeforeEach
  void configure() throws IOException {
    address = "unix://" + tempDirectory.resolve("run/s");
    Files.writeString(
        tempDirectory.resolve("grotto.toml"), KEYS.toToml() + "daemon.listen = '" + address + "'");
    Files.write(tempDirectory.resolve("w.wtns"), KEYS.encodeWitness(11, 33).toByteArray());

    grotto =
        Launcher.grotto()
            .in(tempDirectory)
            .with("GROTTO_CONFIG", "grotto.toml")
            .with("GROTTO_BACKEND", "cpu")
            .with("GROTTO_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
  }

  @AfterEach
  void killDaemon() {
    if (daemon != null) {
      daemon.close();
    }
  }

  private void startDaemon(Object... options) throws IOException {
    ProcessBuilder builder =
        grotto.builder(Stream.concat(Stream.of("serve"), Stream.of(options)).toArray());
    // Proving must need no temporary directory.
    builder
        .environment()
        .put("GROTTO_JAVA_OPTS", "-Djava.io.tmpdir=" + tempDirectory.resolve("missing"));
    daemon = DaemonProcess.start(builder, tempDirectory.resolve("log"));
  }

  private Launcher.Result proveWitness() {
    return grotto.run("client", "prove", "--key", "small", "w.wtns", "proof.json", "public.json");
  }

  @Test
  void survivesAKillNeverTakesALiveSocketAndDrainsOnTerm() throws Exception {
    startDaemon("--allow-test-params");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(tempDirectory.resolve("run"))))
        .isEqualTo("rwx------");
    assertThat(grotto.run("serve").failsWith(3)).contains("in use");
    try (Transport transport = new Transport()) {
      ManagedChannel channel =
          transport.newChannelBuilder(Address.parse(address)).usePlaintext().build();
      var engine = ProvingEngineGrpc.newBlockingStub(channel).withWaitForReady();
      engine.submitProof(TestKeys.newPost("job", 1));
      killDaemon();
      startDaemon("--allow-test-params", "--trace", "trace.json");

      var retry =
          ProvingEngineGrpc.newFutureStub(channel)
              .withWaitForReady()
              .prove(TestKeys.toProveRequest(TestKeys.newPost("job\n<b>", 1)));
      engine.submitProof(TestKeys.newPost("job\n<b>", 1));
      daemon.process().destroy();
      KEYS.assertProves(retry.get().getResult(), 1);
      assertThat(daemon.process().waitFor()).isZero();
      channel.shutdownNow();
    }
    Waiting.waitUntil(() -> daemon.readLog().contains("proved by"));
    assertThat(daemon.readLog()).contains("\"job\\u000a<b>\"");
    assertThat(tempDirectory.resolve("run/s")).doesNotExist();
    assertThat(
            JsonMapper.shared()
                .readTree(tempDirectory.resolve("trace.json"))
                .findValuesAsString("name"))
        .contains("key", "witness", "device", "verify");
    assertThat(grotto.run("client", "status").failsWith(3)).contains("no daemon answers");
  }

  @Test
  void clientDrivesADaemonThatReadsCuzksSettings() throws Exception {
    Files.writeString(
        tempDirectory.resolve("cuzk.toml"),
        KEYS.toToml()
            + """
            srs.preload = ["small"]
            [memory]
            total_budget = "3GiB"
            safety_margin = "5GiB"
            eviction_min_idle = "5m"
            [gpus]
            devices = []
            gpu_threads = 32
            gpu_workers_per_device = 3
            [scheduler]
            max_batch_size = 1
            max_batch_wait_ms = 10000
            sort_by_type = true
            [synthesis]
            threads = 0
            [pipeline]
            enabled = true
            synthesis_lookahead = 1
            [logging]
            level = "info"
            """);
    startDaemon("-c", "cuzk.toml", "-l", address, "--allow-test-params");
    assertThat(daemon.readLog()).containsOnlyOnce("scheduler.sort_by_type has no meaning");
    assertThat(grotto.run("client", "preload", "small").succeeds()).contains("Already loaded");

    Files.write(tempDirectory.resolve("post.json"), Samples.request(TestKeys.CIRCUIT, 5).toJson());
    grotto.run("client", "prove", "post.json", "post.proof", "--id", "post").succeeds();
    KEYS.assertProves(Files.readAllBytes(tempDirectory.resolve("post.proof")), 5);
    proveWitness().succeeds();
    TestKeys.assertProves(
        KEYS.small, tempDirectory.resolve("proof.json"), tempDirectory.resolve("public.json"), 11);
    assertThat(
            grotto.run("bench", "daemon", "--key", "small", "w.wtns", "-n", 6, "-j", 2).succeeds())
        .contains("job 5: ", "seconds per proof");

    assertThat(grotto.run("client", "cancel", "post").succeeds()).contains("Already finished");
    assertThat(grotto.run("client", "evict", "wpost-2k").succeeds()).contains("Freed ");
    grotto.run("client", "preload", "wpost-2k").succeeds();
    assertThat(daemon.readLog())
        .containsOnlyOnce("'grotto filecoin prepare wpost-2k' would save")
        .containsOnlyOnce("'grotto prepare' would save");
    assertThat(grotto.run("client", "status").succeeds())
        .contains("8 proved", "of 3.0 GiB", "key small");
    assertThat(grotto.run("client", "metrics").succeeds()).contains("cuzk_gpu_workers 3");
  }

  @Test
  void startsUnconfiguredOnAPrivateSocketAndExitsWithThreeWhenItsDeviceIsLost() throws Exception {
    grotto
        .with("GROTTO_CONFIG", "")
        .with("XDG_RUNTIME_DIR", tempDirectory)
        .with("GROTTO_BACKEND", FaultyBackend.NAME)
        .with(FaultyBackend.FAIL_AFTER, 0)
        .with("GROTTO_CIRCOM_KEYS", "small=" + KEYS.small.file);
    assumeFalse(
        Files.exists(Path.of("/run/curio")) || Files.exists(Path.of("/data/zk")),
        "this is a real host");
    startDaemon("--plugin-path", writePlugin(FaultyBackend.class));
    assertThat(daemon.readLog())
        .contains("listening on unix://" + tempDirectory.resolve("grotto/grotto.sock"));
    assertThat(proveWitness().failsWith(3)).contains("illegal memory access");
    proveWitness().failsWith(3);
    assertThat(daemon.process().waitFor()).isEqualTo(3);
    Waiting.waitUntil(() -> daemon.readLog().contains("grotto: no working device is left"));
  }

  @Test
  void unusableGpuExitsWithThreeUnlessTheCpuIsSelected() throws Exception {
    Path plugin = writePlugin(UnusableGpuBackend.class);
    assertThat(grotto.run("serve", "--backend=auto", "--plugin-path", plugin).failsWith(3))
        .contains("driver mismatch", "reboot", "'cpu'");
    startDaemon("--backend=cpu", "--plugin-path", plugin);
    assertThat(daemon.readLog()).contains("missing parameter files for [porep-2k");
  }

  @Test
  @Tag("large")
  void twoOpenClDevicesTooSmallForTheKeyShareTheWork() throws Exception {
    grotto.with("POCL_DEVICES", "pthread pthread").with("GROTTO_SCHEDULER_MAX_BATCH_SIZE", 2);
    startDaemon(
        "--backend=opencl",
        "--devices=0,1",
        "--device-memory=12MiB",
        "--allow-test-params",
        "--trace=trace.json");
    Files.write(tempDirectory.resolve("post.json"), Samples.request(TestKeys.CIRCUIT, 5).toJson());
    grotto.run("bench", "daemon", "post.json", "--priority=normal", "-n", 4, "-j", 4).succeeds();
    daemon.process().destroy();
    assertThat(daemon.process().waitFor()).isZero();
    assertThat(daemon.readLog()).doesNotContain("fault");
    assertThat(tempDirectory.resolve("trace.json")).content().contains("device 0", "device 1");
  }

  private Path writePlugin(Class<?> backend) throws IOException {
    Path jar = tempDirectory.resolve("plugin.jar");
    Path classes =
        Path.of(URI.create(backend.getProtectionDomain().getCodeSource().getLocation().toString()));
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        var files =
            Files.newDirectoryStream(
                classes.resolve(backend.getPackageName().replace('.', '/')),
                backend.getSimpleName() + "*")) {
      for (Path file : files) {
        out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, out);
      }
      out.putNextEntry(new JarEntry("META-INF/services/grotto.api.backend.Backend"));
      out.write(backend.getName().getBytes(UTF_8));
    }
    return jar;
  }
}
