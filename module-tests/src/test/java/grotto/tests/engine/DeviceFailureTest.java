package grotto.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BackendException;
import grotto.api.backend.DeviceLostException;
import grotto.prover.engine.Job;
import grotto.prover.engine.Stage;
import grotto.tests.engine.FaultyBackend.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Devices that report errors, die or hang. */
class DeviceFailureTest extends EngineFixture {
  @Test
  void anySingleFailedCallStillEndsInAValidProof() {
    start(1);
    AtomicInteger calls = new AtomicInteger(Integer.MAX_VALUE);
    int failing = 0;
    while (++failing <= calls.get()) {
      int nth = failing;
      calls.set(0);
      backend.inject(
          call -> {
            if (!call.isMemoryManagement() && calls.incrementAndGet() == nth) {
              throw nth % 2 == 0
                  ? new BackendException("launch failed")
                  : new UnsatisfiedLinkError();
            }
            return call.proceed();
          });
      assertProves(engine.submit(zkey.request(nth)), zkey, nth);
      engine.evict(zkey.key.name());
      assertThat(getDevice(0).usedBytes()).as("after call %d failed", nth).isZero();
    }
    assertThat(failing).isGreaterThan(20);
    assertThat(getDevice(0).faults()).isEqualTo(failing - 2);
  }

  @Test
  void deviceThatDiesMidJobIsDisabledAndTheOtherFinishes() {
    start(2);
    Fault dying = FaultyBackend.failAfter(40);
    backend.inject(call -> call.device == 0 ? dying.answer(call) : call.proceed());
    long[] factors = LongStream.range(0, 20).toArray();
    assertProves(engine.submit(zkey.request(factors)), zkey, factors);
    while (getDevice(0).disabledReason() == null) {
      assertProves(engine.submit(zkey.request(1)), zkey, 1);
    }
    assertThat(getDevice(0).disabledReason()).contains("illegal memory access");
    assertThat(engine.submit(zkey.request(1)).await().devices()).containsExactly("faulty (GPU 1)");
    assertThat(engine.onHalt().toCompletableFuture()).isNotDone();
  }

  @Test
  void lostDeviceIsDisabledAtItsFirstFaultAndNoJobFails() {
    start(2);
    engine.preload(zkey.key).toCompletableFuture().join();
    backend.inject(
        call -> {
          if (call.device == 0) {
            throw new DeviceLostException("illegal address");
          }
          return call.proceed();
        });
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    assertThat(getDevice(0).disabledReason()).isEqualTo("illegal address");
    assertThat(getDevice(0).faults()).isEqualTo(1);
  }

  @Test
  void failedBatchCountsAsOneFault() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.workersPerDevice(1));
    long[] factors = LongStream.range(0, 10).toArray();
    CountDownLatch release = new CountDownLatch(1);
    AtomicInteger msmCount = new AtomicInteger();
    backend.inject(
        call -> {
          int ordinal = call.isHMsm() ? msmCount.incrementAndGet() : 0;
          if (ordinal == 1) {
            Waiting.pollCheckpointsUntil(release);
          } else if (ordinal == 2) {
            throw new BackendException("launch failed");
          }
          return call.proceed();
        });
    engine.submit(zkey.request(1));
    Waiting.waitUntil(() -> msmCount.get() == 1);
    Job job = engine.submit(zkey.request(factors));
    Waiting.waitUntil(() -> countPartitions(job, Stage.READY) == factors.length);
    release.countDown();
    assertProves(job, zkey, factors);
    assertThat(getDevice(0).faults()).isEqualTo(1);
  }

  @Test
  void engineHaltsAndFailsEveryJobWhenNoDeviceIsLeft() {
    start(2);
    backend.inject(FaultyBackend.failAfter(0));
    List<Job> jobs = LongStream.range(0, 20).mapToObj(b -> engine.submit(zkey.request(b))).toList();
    jobs.forEach(job -> assertThatThrownBy(job::await).isInstanceOf(BackendException.class));
    assertThat(engine.onHalt().toCompletableFuture().join())
        .hasMessageContaining("no working device");
    assertThatThrownBy(engine.submit(zkey.request(1))::await)
        .hasMessageContaining("no working device");
  }

  @Test
  void deviceThatHangsIsDisabledAndItsJobMovesOn() {
    start(2, LARGE_MEMORY_BYTES, builder -> builder.stallTimeout(Duration.ofSeconds(3)));
    CountDownLatch never = new CountDownLatch(1);
    backend.inject(
        call -> {
          if (call.device == 0 && call.isHMsm()) {
            never.await();
          }
          return call.proceed();
        });
    Job job = engine.submit(zkey.request(11));
    awaitStage(job, Stage.DEVICE);
    assertProves(job, zkey, 11);
    assertThat(getDevice(0).disabledReason()).contains("no progress");
    never.countDown();
  }
}
