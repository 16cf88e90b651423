package grotto.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.Checkpoint;
import grotto.api.FalseStatementException;
import grotto.api.backend.Device;
import grotto.prover.engine.EngineStatus;
import grotto.prover.engine.Request;
import grotto.prover.groth16.ProvingKey;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The host memory in the status is the memory in use. */
class HostAccountingTest extends EngineFixture {
  private static ProductCircuitFixture largeKey;
  private static long vectorBytes;
  private static long witnessBytes;

  @BeforeAll
  static void createLargeKey() {
    largeKey = ProductCircuitFixture.zkey(tempDirectory.resolve("large.zkey"), 1000);
    try (ProvingKey key = largeKey.key.opener().get()) {
      vectorBytes = key.estimateWorkingSetBytes(0);
      witnessBytes = key.estimateWitnessBytes();
    }
  }

  @Test
  void runningVectorsAreCountedOnce() {
    start(1, FaultyBackend.HOST_MEMORY, builder -> builder);
    engine.preload(largeKey.key).toCompletableFuture().join();
    long idleBytes = engine.getStatus().memory().used();
    AtomicLong runningBytes = new AtomicLong();
    backend.inject(
        call -> {
          if (call.isHMsm()) {
            // The engine samples a device's memory at its checkpoints.
            long deviceBytes = call.real.bytesInUse();
            Waiting.waitUntil(
                () -> {
                  Checkpoint.pass();
                  return getDevice(0).usedBytes() == deviceBytes;
                });
            runningBytes.set(engine.getStatus().memory().used());
          }
          return call.proceed();
        });
    assertProves(engine.submit(largeKey.request(1)), largeKey, 1);
    assertThat(runningBytes).hasValue(idleBytes + vectorBytes + witnessBytes);
  }

  @Test
  void pooledVectorsAreCountedUntilTheKeyIsEvicted() {
    start(1, FaultyBackend.HOST_MEMORY, builder -> builder);
    engine.preload(largeKey.key).toCompletableFuture().join();
    long idleBytes = engine.getStatus().memory().used();
    AtomicReference<Device> real = new AtomicReference<>();
    backend.inject(
        call -> {
          real.set(call.real);
          return call.proceed();
        });
    for (int i = 0; i < 3; i++) {
      assertProves(engine.submit(largeKey.request(1)), largeKey, 1);
    }
    EngineStatus status = engine.getStatus();
    assertThat(status.memory().used())
        .isEqualTo(real.get().hostBytesInUse() + status.keys().getFirst().shapeBytes())
        .isGreaterThanOrEqualTo(idleBytes + vectorBytes / 3);
    engine.evict(largeKey.key.name());
    assertThat(real.get().hostBytesInUse() + engine.getStatus().memory().used()).isZero();
  }

  @Test
  void falseWitnessIsProvedOnTheHostOnlyWithinTheBudget() {
    start(1);
    engine.preload(largeKey.key).toCompletableFuture().join();
    long shapeBytes = engine.getStatus().keys().getFirst().shapeBytes();
    engine.close();

    start(1, LARGE_MEMORY_BYTES, builder -> builder.hostBytes(shapeBytes + vectorBytes / 2));
    AtomicInteger attemptCount = new AtomicInteger();
    backend.inject(
        FaultyBackend.withoutHostMemory(
            call -> {
              attemptCount.addAndGet(call.isHMsm() && call.vectorSize() > 1000 ? 1 : 0);
              return call.proceed();
            }));
    Request request = Request.of(largeKey.key, (_, _) -> largeKey.witness(11, 34));
    assertThatThrownBy(engine.submit(request)::await).isInstanceOf(FalseStatementException.class);
    // The device repeats the proof instead.
    assertThat(attemptCount).hasValue(2);
    assertThat(getDevice(0).faults()).isZero();
  }
}
