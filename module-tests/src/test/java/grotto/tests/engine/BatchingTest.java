package grotto.tests.engine;

import static grotto.tests.engine.Waiting.pollCheckpointsUntil;
import static grotto.tests.engine.Waiting.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.backend.InsufficientMemoryException;
import grotto.prover.engine.Job;
import grotto.prover.engine.JobStoppedException;
import grotto.prover.engine.Priority;
import grotto.prover.engine.Request;
import grotto.prover.engine.Stage;
import grotto.prover.engine.WitnessSource;
import grotto.prover.groth16.ProvingKey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a device runs: batches of partitions, and generic tasks. */
class BatchingTest extends EngineFixture {
  private static final long[] TEN_FACTORS = LongStream.range(0, 10).toArray();

  private final CountDownLatch release = new CountDownLatch(1);

  /** Returns a device size on which the key streams and two witnesses fit. */
  private static long getStreamingBytes() {
    try (ProvingKey key = params.key.opener().get()) {
      return key.estimateWorkingSetBytes(2);
    }
  }

  /** Records the number of partitions on a device at each H MSM, of which each has one. */
  private List<Integer> recordBatchSizes() {
    List<Integer> sizes = new CopyOnWriteArrayList<>();
    backend.inject(
        call -> {
          if (call.isHMsm()) {
            sizes.add(getDevice(call.device).running().size());
          }
          return call.proceed();
        });
    return sizes;
  }

  private CompletableFuture<Integer> submitBlockedTask() {
    return engine.submitTask(
        "task",
        Priority.NORMAL,
        0,
        device -> {
          pollCheckpointsUntil(release);
          return device.info().index();
        });
  }

  /** Submits ten partitions while a task occupies each device, and lets them run when ready. */
  private Job submitTenReadyPartitions(int deviceCount) {
    engine.preload(params.key).toCompletableFuture().join();
    for (int i = 0; i < deviceCount; i++) {
      var _ = submitBlockedTask();
    }
    Job job = engine.submit(params.request(TEN_FACTORS));
    waitUntil(() -> countPartitions(job, Stage.READY) == 10);
    release.countDown();
    return job;
  }

  @Test
  void readyPartitionsOfAResidentKeyFormOneBatchOnEachDevice() {
    start(2, LARGE_MEMORY_BYTES, builder -> builder.workersPerDevice(1));
    List<Integer> sizes = recordBatchSizes();
    assertProves(submitTenReadyPartitions(2), params, TEN_FACTORS);
    assertThat(sizes).hasSize(10).containsOnly(5);
  }

  @Test
  void batchThatRunsOutOfMemoryIsHalved() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.workersPerDevice(1));
    List<Integer> sizes = new CopyOnWriteArrayList<>();
    backend.inject(
        call -> {
          int size = call.isHMsm() ? getDevice(0).running().size() : 0;
          if (size > 5) {
            throw new InsufficientMemoryException("device memory", 64, 0);
          }
          sizes.add(size);
          return call.proceed();
        });
    assertProves(submitTenReadyPartitions(1), params, TEN_FACTORS);
    assertThat(sizes).anyMatch(size -> size > 1);
    assertThat(getDevice(0).faults()).isZero();
  }

  private Job submitFastAndSlowPartition() {
    WitnessSource fast = (_, _) -> params.witness(1, 3);
    WitnessSource slow =
        (_, _) -> {
          pollCheckpointsUntil(release);
          return params.witness(2, 6);
        };
    engine.preload(params.key).toCompletableFuture().join();
    return engine.submit(new Request("", params.key, List.of(fast, slow), Priority.NORMAL, null));
  }

  @Test
  void idleDeviceDoesNotWaitForMoreWitnessesOfAResidentKey() {
    start(1, LARGE_MEMORY_BYTES, builder -> builder.witnessThreads(2));
    Job job = submitFastAndSlowPartition();
    awaitStage(job, Stage.DONE);
    assertThat(job.partitions().getFirst().getTimeIn(Stage.READY))
        .as("less than the wait for a key that streams")
        .isLessThan(Duration.ofSeconds(2));
    release.countDown();
    assertProves(job, params, 1, 2);
  }

  @Test
  void partitionsOfOneJobWaitToShareAPassOverAKeyThatStreams() {
    start(1, getStreamingBytes(), builder -> builder.witnessThreads(2));
    List<Integer> sizes = recordBatchSizes();
    Job job = submitFastAndSlowPartition();
    awaitStage(job, Stage.READY);
    release.countDown();
    assertProves(job, params, 1, 2);
    assertThat(sizes).containsExactly(2, 2);
  }

  @Test
  void twoJobsShareEachPassOverAKeyThatStreams() {
    start(1, getStreamingBytes(), builder -> builder.batches(2, Duration.ofHours(1)));
    engine.preload(params.key).toCompletableFuture().join();
    List<Integer> sizes = recordBatchSizes();
    Job first = engine.submit(params.request(1));
    awaitStage(first, Stage.READY);
    Job second = engine.submit(params.request(2));
    assertProves(first, params, 1);
    assertProves(second, params, 2);
    assertThat(sizes).containsExactly(2, 2);
    assertProves(engine.submit(params.request(3).withPriority(Priority.HIGH)), params, 3);
    engine.close();

    start(1, getStreamingBytes(), builder -> builder.batches(2, Duration.ofMillis(200)));
    assertProves(engine.submit(params.request(4)), params, 4);
  }

  @Test
  void cancellingOneJobOfABatchDoesNotStopTheOther() {
    start(1, getStreamingBytes(), builder -> builder.batches(2, Duration.ofHours(1)));
    backend.inject(
        call -> {
          if (call.isHMsm()) {
            pollCheckpointsUntil(release);
          }
          return call.proceed();
        });
    Job cancelled = engine.submit(params.request(1));
    Job remaining = engine.submit(params.request(2));
    awaitStage(remaining, Stage.DEVICE);
    cancelled.cancel();
    release.countDown();
    assertProves(remaining, params, 2);
    assertThatThrownBy(cancelled::await).isInstanceOf(JobStoppedException.class);
  }

  @Test
  void taskSharesItsDeviceWithProofsAndCanFailOrBeCancelled() {
    start(1);
    CompletableFuture<Integer> cancelled = submitBlockedTask();
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    assertThat(getDevice(0).running()).extracting(p -> p.job().label()).containsExactly("task");
    cancelled.cancel(false);
    waitUntil(() -> getDevice(0).running().isEmpty());

    BadInputException failure = new BadInputException("bad point");
    CompletableFuture<Object> failed =
        engine.submitTask(
            "failing",
            Priority.LOW,
            0,
            _ -> {
              throw failure;
            });
    assertThatThrownBy(failed::join).cause().isSameAs(failure);
    release.countDown();
    assertThat(submitBlockedTask().join()).isZero();
    assertThat(getDevice(0).faults()).isZero();
  }
}
