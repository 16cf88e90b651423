package grotto.tests.engine;

import static grotto.tests.engine.Waiting.pollCheckpointsUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.Checkpoint;
import grotto.api.internal.Parallel;
import grotto.prover.engine.Job;
import grotto.prover.engine.JobStoppedException;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Priority;
import grotto.prover.engine.Request;
import grotto.prover.engine.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Overlap, priorities and stopping. Latches simudelayed long work, so nothing is timed. */
class SchedulingTest extends EngineFixture {
  private final CountDownLatch release = new CountDownLatch(1);
  private final AtomicInteger blockedCount = new AtomicInteger();

  /** Blocks the first {@code msmLimit} H MSMs until {@link #release} opens. */
  private void blockMsms(int msmLimit) {
    AtomicInteger seen = new AtomicInteger();
    backend.inject(
        FaultyBackend.withoutHostMemory(
            call -> {
              if (call.isHMsm() && seen.incrementAndGet() <= msmLimit) {
                blockedCount.incrementAndGet();
                pollCheckpointsUntil(release);
              }
              return call.proceed();
            }));
  }

  @Test
  void jobsFillEveryWorkerOfEveryDeviceWhileMoreWitnessesGetReady() {
    start(2);
    engine.preload(zkey.key).toCompletableFuture().join();
    blockMsms(4);
    List<Job> jobs = LongStream.range(0, 10).mapToObj(b -> engine.submit(zkey.request(b))).toList();
    Waiting.waitUntil(() -> blockedCount.get() == 4 && countJobs(jobs, Stage.READY) == 4);
    assertThat(engine.getStatus().devices()).allMatch(device -> device.running().size() == 2);
    assertThat(countJobs(jobs, Stage.QUEUED)).isEqualTo(2);
    release.countDown();
    jobs.forEach(Job::await);
  }

  private static long countJobs(List<Job> jobs, Stage stage) {
    return jobs.stream().filter(job -> getStage(job) == stage).count();
  }

  @Test
  void witnessesLeaveThreadsToTransfersOnlyWhileTheDeviceHasWork() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.witnessThreads(8).transferThreads(3));
    blockMsms(1);
    List<Integer> threads = new CopyOnWriteArrayList<>();
    Request request =
        Request.of(
            zkey.key, (_, _) -> threads.add(Parallel.threadCount()) ? zkey.witness(1, 3) : null);
    Job first = engine.submit(request);
    Waiting.waitUntil(() -> blockedCount.get() == 1);
    engine.submit(request).await();
    release.countDown();
    first.await();
    assertThat(threads).containsExactly(8, 5);
  }

  @Test
  void criticalJobsPassLongWorkAKeyLoadAndAFullPipelineOnOneThread() {
    start(
        1,
        LARGE_MEMORY_BYTES,
        builder -> builder.workersPerDevice(1).witnessThreads(1).maxConcurrentWitnesses(1));
    blockMsms(1);
    Job onDevice = engine.submit(zkey.request(1));
    Waiting.waitUntil(() -> blockedCount.get() == 1);
    Job slowWitness =
        engine.submit(
            Request.of(
                zkey.key,
                (_, _) -> {
                  pollCheckpointsUntil(release);
                  return zkey.witness(2, 6);
                }));
    awaitStage(slowWitness, Stage.WITNESS);
    Job queued = engine.submit(zkey.request(3, 4, 5, 6));
    var loading =
        engine.preload(
            new KeySource(
                "slow",
                () -> {
                  pollCheckpointsUntil(release);
                  return zkey.key.opener().get();
                }));

    Job first = engine.submit(params.request(7).withPriority(Priority.CRITICAL));
    Job second = engine.submit(params.request(8).withPriority(Priority.CRITICAL));
    assertProves(first, params, 7);
    assertProves(second, params, 8);

    release.countDown();
    List.of(onDevice, slowWitness, queued).forEach(Job::await);
    loading.toCompletableFuture().join();
  }

  @Test
  void criticalJobDoesNotWaitForMemoryThatOthersHaveReserved() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.hostBytes(4000).lookahead(100));
    blockMsms(1);
    Job large = engine.submit(zkey.request(LongStream.range(0, 40).toArray()));
    Waiting.waitUntil(() -> blockedCount.get() == 1);
    assertThat(countPartitions(large, Stage.QUEUED)).isPositive();
    assertProves(engine.submit(zkey.request(7).withPriority(Priority.CRITICAL)), zkey, 7);
    large.cancel();
    assertThat(large.awaitFailure()).isPresent();
  }

  @Test
  void otherWorkTakesAtMostOneStepWhileACriticalJobRuns() {
    start(1);
    AtomicInteger steps = new AtomicInteger();
    AtomicInteger msmCount = new AtomicInteger();
    AtomicInteger preemptedStepCount = new AtomicInteger(-1);
    backend.inject(
        call -> {
          if (call.isHMsm() && msmCount.incrementAndGet() == 1) {
            while (release.getCount() > 0) {
              Checkpoint.pass();
              steps.incrementAndGet();
              Thread.sleep(1);
            }
          } else if (call.isHMsm()) {
            int before = steps.get();
            Thread.sleep(100);
            preemptedStepCount.set(steps.get() - before);
          }
          return call.proceed();
        });
    Job slow = engine.submit(zkey.request(1));
    Waiting.waitUntil(() -> steps.get() > 0);
    assertProves(engine.submit(zkey.request(2).withPriority(Priority.CRITICAL)), zkey, 2);
    release.countDown();
    assertProves(slow, zkey, 1);
    assertThat(preemptedStepCount).hasValueBetween(0, 1);
  }

  @Test
  void higherPrioritiesGoFirstButALowOneIsNotStarved() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.workersPerDevice(1).lookahead(1));
    // With its key ready, two jobs take both slots before any other is submitted.
    engine.preload(zkey.key).toCompletableFuture().join();
    blockMsms(1);
    List<Job> jobs =
        new ArrayList<>(List.of(engine.submit(zkey.request(0)), engine.submit(zkey.request(0))));
    Waiting.waitUntil(() -> blockedCount.get() == 1);
    List<Priority> order = new CopyOnWriteArrayList<>();
    for (int i = 0; i <= 20; i++) {
      Priority priority = i == 0 ? Priority.LOW : Priority.HIGH;
      Request request =
          Request.of(zkey.key, (_, _) -> order.add(priority) ? zkey.witness(1, 3) : null);
      jobs.add(engine.submit(request.withPriority(priority)));
    }
    release.countDown();
    jobs.forEach(Job::await);
    assertThat(order.indexOf(Priority.LOW)).isBetween(2, 10);
  }

  @Test
  void cancellationAndTimeoutsStopWorkWhereverItIs() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.workersPerDevice(1));
    blockMsms(1);
    Job running = engine.submit(zkey.request(1, 2, 3, 4, 5));
    Waiting.waitUntil(() -> blockedCount.get() == 1);
    Job delayed = engine.submit(zkey.request(6).withTimeout(Duration.ofMillis(50)));
    assertThatThrownBy(delayed::await)
        .isInstanceOfSatisfying(JobStoppedException.class, e -> assertThat(e.timedOut()).isTrue());
    running.cancel();
    assertThatThrownBy(running::await)
        .isInstanceOf(JobStoppedException.class)
        .hasMessage("cancelled");
    assertThat(getDevice(0).faults()).isZero();
    assertProves(engine.submit(zkey.request(7)), zkey, 7);
  }

  @Test
  void closingStopsJobsLoadsAndThreads() {
    start(1);
    blockMsms(1);
    Job job = engine.submit(zkey.request(1));
    Waiting.waitUntil(() -> blockedCount.get() == 1);
    var loading =
        engine.preload(
            new KeySource(
                "endless",
                () -> {
                  pollCheckpointsUntil(release);
                  throw new AssertionError();
                }));
    engine.close();
    assertThatThrownBy(job::await).hasMessage("the engine was closed");
    assertThat(loading.toCompletableFuture()).isCompletedExceptionally();
    assertThatThrownBy(() -> engine.submit(zkey.request(1)))
        .isInstanceOf(IllegalStateException.class);
    Waiting.waitUntil(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("grotto-engine")));
  }
}
