package grotto.tests.daemon;

import static grotto.tests.daemon.TestKeys.SMALL;
import static grotto.tests.daemon.TestKeys.WIDER;
import static grotto.tests.daemon.TestKeys.newPost;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import grotto.server.proto.Cuzk.CancelProofRequest;
import grotto.server.proto.Cuzk.EvictSrsRequest;
import grotto.server.proto.Cuzk.Priority;
import grotto.server.proto.ProvingEngineGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Each job is a statement of its own, so a proof that went to the wrong caller would not verify.
 */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SoakTest extends DaemonFixture {
  private static final int CLIENT_COUNT = 32;
  private static final int FILECOIN_INTERVAL = 100;
  private static final int SHORT_JOB_COUNT = 400;

  /** 250 KiB for each job of the second half, which exceeds the variation in pooled scratch. */
  private static final long SHORT_SOAK_LIMIT_BYTES = SHORT_JOB_COUNT / 2 * (250 << 10);

  private final AtomicInteger proved = new AtomicInteger();
  private final AtomicInteger stopped = new AtomicInteger();
  private final Queue<byte[]> leakedArrays = new ConcurrentLinkedQueue<>();
  private int leakedBytesPerJob;

  @Test
  void shortSoak() throws Exception {
    assertThat(measureHeapGrowth(SHORT_JOB_COUNT)).isLessThan(SHORT_SOAK_LIMIT_BYTES);
  }

  @Test
  void shortSoakDetectsALeakOf400KiBPerJob() throws Exception {
    leakedBytesPerJob = 400 << 10;
    assertThat(measureHeapGrowth(SHORT_JOB_COUNT)).isGreaterThan(SHORT_SOAK_LIMIT_BYTES);
  }

  @Test
  @Tag("large")
  @Timeout(3600)
  void tenThousandJobs() throws Exception {
    assertThat(measureHeapGrowth(10_000)).isLessThan(8 << 20);
  }

  /**
   * Returns the bytes by which the second half of the jobs grows the live heap. The first half
   * fills the bounded caches: the stored results and the backend's scratch buffers.
   */
  private long measureHeapGrowth(int jobCount) throws Exception {
    startDaemon("");
    runJobs(0, jobCount / 2);
    long heapBefore = measureLiveHeap();
    runJobs(jobCount / 2, jobCount);

    assertThat(proved.get() + stopped.get()).isEqualTo(jobCount);
    assertThat(proved.get()).isGreaterThan(jobCount / 2);
    assertThat(getMetric("grotto_proofs_cancelled_total")).isBetween(1.0, (double) stopped.get());
    assertThat(getMetric("cuzk_proofs_completed_total"))
        .isBetween((double) proved.get(), (double) jobCount);
    assertThat(getMetric("cuzk_proofs_failed_total") + getMetric("grotto_device_faults_total"))
        .isZero();
    long growthBytes = measureLiveHeap() - heapBefore;
    System.out.printf(
        "%s proved, %s stopped, heap grew by %d KiB%n", proved, stopped, growthBytes >> 10);
    return growthBytes;
  }

  private void runJobs(int from, int to) throws Exception {
    try (ExecutorService threads = Executors.newFixedThreadPool(CLIENT_COUNT)) {
      List<Callable<Integer>> clients =
          IntStream.range(from, from + CLIENT_COUNT)
              .<Callable<Integer>>mapToObj(i -> () -> runClient(i, to))
              .toList();
      for (Future<Integer> client : threads.invokeAll(clients)) {
        client.get();
      }
    }
    awaitIdle();
    for (String key : List.of("small", "wider", "wpost-2k")) {
      engine.evictSRS(EvictSrsRequest.newBuilder().setCircuitId(key).build());
    }
    assertThat(getMetric("grotto_host_used_bytes") + getMetric("grotto_device_used_bytes"))
        .isZero();
  }

  private static long measureLiveHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private int runClient(int index, int jobCount) throws Exception {
    SplittableRandom random = new SplittableRandom(index);
    ManagedChannel sharedChannel = connect();
    for (int job = index; job < jobCount; job += CLIENT_COUNT) {
      Priority priority = Priority.forNumber(random.nextInt(40) == 0 ? 4 : random.nextInt(4));
      Executor delayed = CompletableFuture.delayedExecutor(random.nextInt(100), MILLISECONDS);
      int scenario = random.nextInt(10);
      String id = "job-" + job;
      leakedArrays.add(new byte[leakedBytesPerJob]);
      ManagedChannel channel =
          scenario == 0
              ? transport.newChannelBuilder(daemon.address()).usePlaintext().build()
              : sharedChannel;
      if (scenario == 0) {
        delayed.execute(channel::shutdownNow);
      } else if (scenario == 1) {
        delayed.execute(() -> cancelJob(id));
      }
      try {
        if (job % FILECOIN_INTERVAL == 1) {
          sendPost(channel, id, job, priority);
        } else {
          sendWitness(channel, id, job, priority);
        }
        proved.incrementAndGet();
      } catch (StatusException | StatusRuntimeException e) {
        assertThat(scenario).as("%s: %s", id, e).isLessThan(2);
        assertThat(Status.fromThrowable(e).getCode())
            .isIn(Status.Code.CANCELLED, Status.Code.UNAVAILABLE);
        stopped.incrementAndGet();
      }
    }
    return index;
  }

  private void cancelJob(String id) {
    try {
      engine.cancelProof(CancelProofRequest.newBuilder().setJobId(id).build());
    } catch (StatusRuntimeException _) {
      // It has not arrived yet, and will be proved.
    }
  }

  private static void sendPost(ManagedChannel channel, String id, int seed, Priority priority) {
    var stub = ProvingEngineGrpc.newBlockingStub(channel);
    AwaitProofResponse reply =
        stub.prove(
                TestKeys.toProveRequest(
                    newPost(id, seed).toBuilder().setPriority(priority).build()))
            .getResult();
    if (reply.getStatus() == AwaitProofResponse.Status.CANCELLED) {
      throw Status.CANCELLED.asRuntimeException();
    }
    KEYS.assertProves(reply, seed);
  }

  private static void sendWitness(ManagedChannel channel, String id, int b, Priority priority)
      throws Exception {
    boolean wider = b % 5 == 0;
    WitnessHeader header =
        (wider ? WIDER : SMALL).toBuilder().setRequestId(id).setPriority(priority).build();
    CircomProof reply = proveWitness(channel, header, KEYS.encodeWitness(b, 3L * b), 100);
    KEYS.assertProves(wider ? KEYS.wider : KEYS.small, reply, b);
  }
}
