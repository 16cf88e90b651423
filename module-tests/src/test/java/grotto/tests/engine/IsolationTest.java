package grotto.tests.engine;

import static grotto.tests.engine.Waiting.pollCheckpointsUntil;
import static grotto.tests.engine.Waiting.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import grotto.api.backend.InsufficientMemoryException;
import grotto.prover.engine.Job;
import grotto.prover.engine.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A blocked device, listener or key load affects only the work that depends on it. */
class IsolationTest extends EngineFixture {
  private final CountDownLatch release = new CountDownLatch(1);

  @Test
  void statusOfAHungDeviceBlocksNeitherTheCallerNorOtherDevices() {
    start(2);
    AtomicBoolean hung = new AtomicBoolean();
    backend.inject(
        call -> {
          if (call.device == 0 && (hung.get() || (call.isHMsm() && !hung.getAndSet(true)))) {
            release.await();
          }
          return call.proceed();
        });
    Job blocked = engine.submit(zkey.request(1));
    waitUntil(hung::get);
    assertThat(getDevice(0).running()).isEqualTo(blocked.partitions());
    assertProves(engine.submit(zkey.request(2)), zkey, 2);
    release.countDown();
    assertProves(blocked, zkey, 1);
  }

  @Test
  void listenerThatThrowsAffectsNoJob() {
    AtomicInteger deviceSpanCount = new AtomicInteger();
    start(
        1,
        LARGE_MEMORY_BYTES,
        builder ->
            builder.timeline(
                span -> {
                  if (span.stage() == Stage.DEVICE) {
                    deviceSpanCount.incrementAndGet();
                    throw new IllegalStateException("the listener failed");
                  }
                }));
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    assertThat(deviceSpanCount).hasValue(1);
  }

  @Test
  void waitingForALongKeyLoadIsNotAStall() throws InterruptedException {
    Duration stallTimeout = Duration.ofSeconds(2);
    start(1, LARGE_MEMORY_BYTES, builder -> builder.stallTimeout(stallTimeout));
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    engine.evict(zkey.key.name());
    // The first load fails, so one job's batch loads the key while the other job waits for it.
    AtomicInteger loadCount = new AtomicInteger();
    backend.inject(
        call -> {
          if (call.name.equals("load") && loadCount.incrementAndGet() == 1) {
            throw new InsufficientMemoryException("device memory", 64, 0);
          }
          if (call.name.equals("load")) {
            pollCheckpointsUntil(release);
          }
          return call.proceed();
        });
    List<Job> jobs = List.of(engine.submit(zkey.request(1)), engine.submit(zkey.request(1)));
    waitUntil(() -> loadCount.get() == 2);
    Thread.sleep(stallTimeout.multipliedBy(3).dividedBy(2));
    release.countDown();
    jobs.forEach(job -> assertProves(job, zkey, 1));
    assertThat(getDevice(0).disabledReason()).isNull();
  }

  @Test
  void slowVerificationStopsAdmission() {
    start(
        1,
        LARGE_MEMORY_BYTES,
        builder ->
            builder
                .witnessThreads(2)
                .timeline(
                    span -> {
                      if (span.stage() == Stage.VERIFY) {
                        Uninterruptibles.awaitUninterruptibly(release);
                      }
                    }));
    engine.preload(zkey.key).toCompletableFuture().join();
    List<Job> jobs = LongStream.range(0, 20).mapToObj(b -> engine.submit(zkey.request(b))).toList();
    // Two workers, two batches of lookahead, and one verification for each thread.
    int maxAdmitted = 6;
    waitUntil(
        () ->
            jobs.stream().filter(job -> getStage(job) == Stage.DONE).count() >= maxAdmitted
                && getDevice(0).running().isEmpty());
    long startedCount = jobs.stream().filter(Job::hasStarted).count();
    release.countDown();
    jobs.forEach(Job::await);
    assertThat(startedCount).isEqualTo(maxAdmitted);
  }
}
