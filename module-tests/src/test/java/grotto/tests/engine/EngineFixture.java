package grotto.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.prover.engine.Engine;
import grotto.prover.engine.EngineBuilder;
import grotto.prover.engine.EngineStatus;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import grotto.prover.engine.Job;
import grotto.prover.engine.Stage;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An engine on fake devices. After each test it must hold no memory but that of its keys. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class EngineFixture {
  static final long LARGE_MEMORY_BYTES = 1L << 30;

  @TempDir static Path tempDirectory;
  static ProductCircuitFixture zkey;
  static ProductCircuitFixture params;

  FaultyBackend backend;
  Engine engine;

  @BeforeAll
  static void createKeys() {
    zkey = ProductCircuitFixture.zkey(tempDirectory.resolve("product.zkey"));
    params = ProductCircuitFixture.params(tempDirectory.resolve("product.params"));
  }

  void start(int devices) {
    start(devices, LARGE_MEMORY_BYTES, builder -> builder);
  }

  void start(int devices, long deviceBytes, UnaryOperator<EngineBuilder> settings) {
    backend = new FaultyBackend(devices, deviceBytes);
    engine = settings.apply(Engine.builder(backend.backends())).build();
  }

  @AfterEach
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void assertAllMemoryIsFreed() {
    try (Engine _ = engine) {
      assertThat(engine.getStatus().jobs()).isEmpty();
      engine.getStatus().keys().forEach(key -> engine.evict(key.name()));
      // A stale key is closed in the background, and a hung device frees nothing.
      Waiting.waitUntil(
          () -> {
            EngineStatus status = engine.getStatus();
            return status.devices().stream().anyMatch(device -> device.disabledReason() != null)
                || (status.memory().resident() == 0
                    && status.devices().stream().allMatch(device -> device.usedBytes() == 0));
          });
      assertThat(engine.getStatus().memory().reserved()).isZero();
    }
  }

  DeviceStatus getDevice(int index) {
    return engine.getStatus().devices().get(index);
  }

  static void assertProves(Job job, ProductCircuitFixture key, long... factors) {
    key.assertProves(job.await().partitions(), factors);
  }

  static Stage getStage(Job job) {
    return job.partitions().getFirst().stage();
  }

  static long countPartitions(Job job, Stage stage) {
    return job.partitions().stream().filter(partition -> partition.stage() == stage).count();
  }

  static void awaitStage(Job job, Stage stage) {
    Waiting.waitUntil(() -> getStage(job) == stage);
  }
}
