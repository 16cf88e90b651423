package grotto.tests.engine;

import static grotto.tests.engine.Waiting.pollCheckpointsUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Bases;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Reuse;
import grotto.prover.engine.EngineStatus.KeyStatus;
import grotto.prover.engine.Job;
import grotto.prover.engine.KeySource;
import grotto.prover.engine.Request;
import grotto.prover.engine.Stage;
import grotto.prover.groth16.ProvingKey;
import grotto.tests.engine.FaultyBackend.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Budgets, resident keys, and devices that run out of memory. */
class MemoryTest extends EngineFixture {
  private static long measureKey(ProductCircuitFixture product, ToLongFunction<ProvingKey> size) {
    try (ProvingKey key = product.key.opener().get()) {
      return size.applyAsLong(key);
    }
  }

  private List<String> getResidentKeys() {
    return engine.getStatus().keys().stream().map(KeyStatus::name).toList();
  }

  @Test
  void keyIsLoadedOnceHoweverManyAskAndAgainAfterEviction() {
    start(1);
    AtomicInteger opened = new AtomicInteger();
    CountDownLatch submitted = new CountDownLatch(1);
    KeySource slow =
        new KeySource(
            "slow",
            () -> {
              opened.incrementAndGet();
              pollCheckpointsUntil(submitted);
              return zkey.key.opener().get();
            });
    CompletableFuture<Boolean> preloaded = engine.preload(slow).toCompletableFuture();
    List<Job> jobs =
        LongStream.range(0, 5)
            .mapToObj(b -> engine.submit(Request.of(slow, (_, _) -> zkey.witness(b, 3 * b))))
            .toList();
    assertThatThrownBy(() -> engine.evict("slow")).isInstanceOf(BadInputException.class);
    submitted.countDown();
    jobs.forEach(Job::await);
    assertThat(preloaded.join()).isFalse();
    assertThat(engine.preload(slow).toCompletableFuture().join()).isTrue();
    assertThat(opened).hasValue(1);

    assertThat(engine.evict("slow").orElseThrow()).isPositive();
    assertThat(engine.evict("slow")).isEmpty();
    assertThat(engine.preload(slow).toCompletableFuture().join()).isFalse();
    assertThat(opened).hasValue(2);
  }

  @Test
  void firstWitnessOverlapsTheKeysUploadAndLearnsOfItsFailure() {
    start(1);
    for (boolean corrupt : List.of(true, false)) {
      CountDownLatch computed = new CountDownLatch(1);
      backend.inject(
          call -> {
            if (call.isMemoryManagement()) {
              return call.proceed();
            }
            pollCheckpointsUntil(computed);
            if (corrupt) {
              throw new BadInputException("the key is corrupt");
            }
            return call.proceed();
          });
      Job job =
          engine.submit(
              Request.of(
                  zkey.key,
                  (_, _) -> {
                    computed.countDown();
                    return zkey.witness(1, 3);
                  }));
      assertThat(job.awaitFailure().map(Throwable::getMessage))
          .isEqualTo(corrupt ? Optional.of("the key is corrupt") : Optional.empty());
    }
  }

  @Test
  void keyThatFailedToOpenIsTriedAgain() {
    start(1);
    KeySource missing =
        new KeySource(zkey.key.name(), KeySource.zkey(tempDirectory.resolve("none")).opener());
    assertThatThrownBy(engine.submit(Request.of(missing, (_, _) -> zkey.witness(1, 3)))::await)
        .isInstanceOf(BadInputException.class);
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
  }

  @Test
  void expiredKeyIsEvictedFromAFullDeviceAndARecentOneIsNot() {
    long memoryBytes = measureKey(params, key -> key.pointBytes() + key.estimateWorkingSetBytes(1));
    for (Duration idleTimeout : List.of(Duration.ofHours(1), Duration.ZERO)) {
      if (engine != null) {
        engine.close();
      }
      start(1, memoryBytes, builder -> builder.idleTimeout(idleTimeout));
      assertProves(engine.submit(zkey.request(1)), zkey, 1);
      assertProves(engine.submit(params.request(1)), params, 1);
      assertThat(getResidentKeys())
          .hasSize(idleTimeout.isZero() ? 1 : 2)
          .contains(params.key.name());
    }
  }

  @Test
  void workThatCanNeverFitIsRejectedWithBothAmounts() {
    long requiredBytes = measureKey(zkey, ProvingKey::estimateMinimumDeviceBytes);
    start(1, requiredBytes - 1, builder -> builder);
    assertThatThrownBy(engine.submit(zkey.request(1))::await)
        .isInstanceOf(InsufficientMemoryException.class)
        .hasMessageContainingAll(
            "device memory", requiredBytes + " bytes needed", (requiredBytes - 1) + " available");
    engine.close();

    start(1, LARGE_MEMORY_BYTES, builder -> builder.hostBytes(100));
    assertThatThrownBy(engine.submit(zkey.request(1))::await)
        .isInstanceOf(InsufficientMemoryException.class)
        .hasMessageContainingAll("host memory", "100 available");
    engine.close();
  }

  @Test
  void tightHostBudgetAdmitsOnePartitionAtATimeAndEvictsIdleKeys() {
    start(1);
    backend.inject(FaultyBackend.withoutHostMemory(Call::proceed));
    engine.preload(params.key).toCompletableFuture().join();
    long one =
        engine.getStatus().memory().resident()
            + measureKey(params, ProvingKey::estimateWitnessBytes);
    engine.close();

    start(1, LARGE_MEMORY_BYTES, builder -> builder.hostBytes(one + 10));
    backend.inject(FaultyBackend.withoutHostMemory(Call::proceed));
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    AtomicLong maxUsedBytes = new AtomicLong();
    backend.inject(
        FaultyBackend.withoutHostMemory(
            call -> {
              if (call.isHMsm()) {
                maxUsedBytes.accumulateAndGet(engine.getStatus().memory().used(), Math::max);
              }
              return call.proceed();
            }));
    assertProves(engine.submit(params.request(1, 2, 3, 4)), params, 1, 2, 3, 4);
    assertThat(maxUsedBytes).hasValue(one);
    assertThat(getResidentKeys()).containsExactly(params.key.name());
  }

  @Test
  void witnessBuffersAreReused() {
    start(1);
    List<Long> addresses = new CopyOnWriteArrayList<>();
    for (int i = 0; i < 3; i++) {
      engine
          .submit(
              Request.of(
                  zkey.key,
                  (_, memory) -> {
                    addresses.add(memory.allocate(1 << 20).address());
                    return zkey.witness(1, 3);
                  }))
          .await();
    }
    assertThat(addresses).hasSize(3).containsOnly(addresses.getFirst());
    assertThat(engine.getStatus().memory().pooled()).isEqualTo(1 << 20);
    engine.evict(zkey.key.name());
    assertThat(engine.getStatus().memory().pooled()).isZero();
  }

  @Test
  void deviceThatRejectsAllAllocationsIsNeverAskedTheSameTwice() {
    start(1);
    List<Object> calls = new CopyOnWriteArrayList<>();
    backend.inject(
        call -> {
          if (call.name.equals("allocate")) {
            calls.add("allocate");
            throw new InsufficientMemoryException("device memory", 64, 0);
          }
          Object result = call.proceed();
          if (result instanceof Bases && call.argument(1) instanceof Reuse reuse) {
            calls.add(reuse);
          }
          return result;
        });
    assertThatThrownBy(engine.submit(zkey.request(1))::await)
        .isInstanceOf(InsufficientMemoryException.class);
    assertThat(calls).containsExactly(Reuse.MANY, "allocate", Reuse.ONCE, "allocate");
    assertThat(getDevice(0).faults()).isZero();
  }

  @Test
  void anotherTenantsMemoryCostsOurIdleKeysAndNotTheJob() {
    start(1);
    assertProves(engine.submit(params.request(1)), params, 1);
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    long free = getDevice(0).usedBytes();
    backend.inject(
        call -> {
          if (call.name.equals("upload") && call.real.bytesInUse() >= free) {
            throw new InsufficientMemoryException("device memory", 64, 0);
          }
          return call.proceed();
        });
    assertProves(engine.submit(zkey.request(1, 2, 3)), zkey, 1, 2, 3);
    assertThat(engine.getStatus().keys()).extracting(KeyStatus::devices).containsExactly(0, 1);
  }

  @Test
  void failedAndCancelledJobsLeaveDeviceMemoryWhereItWas() {
    start(1);
    assertProves(engine.submit(zkey.request(1)), zkey, 1);
    long baseline = getDevice(0).usedBytes();
    AtomicInteger msmCount = new AtomicInteger();
    backend.inject(
        call -> {
          if (call.isHMsm() && msmCount.incrementAndGet() % 7 == 0) {
            throw new BackendException("launch failed");
          }
          return call.proceed();
        });
    List<Job> jobs = new ArrayList<>();
    for (int b = 0; b < Integer.getInteger("grotto.soak", 60); b++) {
      Job job = engine.submit(zkey.request(b));
      jobs.add(job);
      if (b % 3 == 0) {
        Stage now = List.of(Stage.values()).get(b / 3 % 6);
        Waiting.waitUntil(() -> job.partitions().getFirst().stage().compareTo(now) >= 0);
        job.cancel();
      }
    }
    assertThat(jobs.stream().filter(job -> job.awaitFailure().isPresent())).isNotEmpty();
    assertThat(getDevice(0).usedBytes()).isEqualTo(baseline);
    assertThat(engine.getStatus().memory().reserved()).isZero();
  }
}
