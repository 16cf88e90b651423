package grotto.tests.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import grotto.app.common.Configuration;
import grotto.app.daemon.DaemonSettingsReader;
import grotto.app.daemon.EngineSettings;
import grotto.prover.backends.Backends;
import grotto.server.Daemon;
import grotto.server.DaemonSettings;
import grotto.server.jobs.Upload;
import grotto.server.net.Transport;
import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.Circom.WitnessPart;
import grotto.server.proto.CircomProverGrpc;
import grotto.server.proto.Cuzk.GetMetricsRequest;
import grotto.server.proto.ProvingEngineGrpc;
import grotto.server.proto.ProvingEngineGrpc.ProvingEngineBlockingStub;
import grotto.tests.engine.FaultyBackend;
import grotto.tests.engine.Waiting;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A daemon in this process, on two fake devices. After each test it must hold no job's memory. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class DaemonFixture {
  static final TestKeys KEYS = TestKeys.shared();

  @TempDir Path tempDirectory;
  final FaultyBackend backend = new FaultyBackend(2, 1L << 30);
  final CountDownLatch unblockDevices = new CountDownLatch(1);
  final Transport transport = new Transport();
  private final List<ManagedChannel> channels = new CopyOnWriteArrayList<>();
  final Map<String, String> environment = new HashMap<>();
  Daemon daemon;
  ProvingEngineBlockingStub engine;

  /** Reads settings from {@code toml}, whose first lines are in the table [daemon]. */
  DaemonSettings readSettings(String toml, boolean allowTestParameters) throws IOException {
    Path file =
        Files.writeString(
            tempDirectory.resolve("grotto.toml"), KEYS.toToml() + "[daemon]\n" + toml);
    Configuration configuration = new Configuration(Optional.of(file), environment);
    return new DaemonSettingsReader(configuration, allowTestParameters).readSettings();
  }

  void startDaemon(String toml) throws IOException {
    startDaemon(
        readSettings("listen = 'unix://" + tempDirectory.resolve("s") + "'\n" + toml, true));
  }

  void startDaemon(DaemonSettings settings) throws IOException {
    Backends.Builder backends = Backends.builder().add(backend).backend(FaultyBackend.NAME);
    EngineSettings engineSettings =
        new EngineSettings(new Configuration(Optional.empty(), environment));
    daemon = Daemon.start(settings, engineSettings.createBuilder(backends), Optional.empty());
    engine = ProvingEngineGrpc.newBlockingStub(connect());
  }

  ManagedChannel connect() {
    return closeAfterTest(transport.newChannelBuilder(daemon.address()).usePlaintext().build());
  }

  ManagedChannel closeAfterTest(ManagedChannel channel) {
    channels.add(channel);
    return channel;
  }

  @AfterEach
  void assertNoMemoryIsHeld() throws IOException {
    try (transport;
        Daemon _ = daemon) {
      unblockDevices.countDown();
      if (engine != null) {
        awaitIdle();
      }
      channels.forEach(ManagedChannel::shutdownNow);
    }
  }

  void awaitIdle() {
    for (String name :
        List.of("cuzk_queue_depth", "cuzk_running_jobs", "grotto_host_reserved_bytes")) {
      awaitMetric(name, 0);
    }
    Waiting.waitUntil(() -> getMetric("grotto_request_bytes") < Upload.CALL_OVERHEAD_BYTES + 100);
  }

  /** Keeps all work on its device until {@link #unblockDevices} opens. */
  void blockDevices() {
    backend.inject(
        call -> {
          if (call.name.equals("upload")) {
            Waiting.pollCheckpointsUntil(unblockDevices);
          }
          return call.proceed();
        });
  }

  String getMetrics() {
    return engine.getMetrics(GetMetricsRequest.getDefaultInstance()).getPrometheusText();
  }

  /** Returns a metric, summed over its labels. */
  double getMetric(String name) {
    return getMetrics()
        .lines()
        .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(Double::sum)
        .orElseThrow();
  }

  void awaitMetric(String name, double value) {
    Waiting.waitUntil(() -> getMetric(name) == value);
  }

  static CircomProof proveWitness(
      Channel channel, WitnessHeader header, ByteString witness, int chunkBytes)
      throws StatusException, InterruptedException {
    var call = CircomProverGrpc.newBlockingV2Stub(channel).prove();
    call.write(WitnessPart.newBuilder().setHeader(header).build());
    for (int offset = 0; offset < witness.size(); offset += chunkBytes) {
      ByteString part = witness.substring(offset, Math.min(witness.size(), offset + chunkBytes));
      call.write(WitnessPart.newBuilder().setChunk(part).build());
    }
    call.halfClose();
    return call.read();
  }

  static void assertFails(Status.Code code, String expectedMessage, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(expectedMessage)
        .satisfies(e -> assertThat(Status.fromThrowable(e).getCode()).isEqualTo(code));
  }
}
