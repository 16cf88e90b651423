package grotto.api.conformance;

import grotto.api.Checkpoint;
import grotto.api.backend.Ability;
import grotto.api.backend.Backend;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Handle;
import grotto.api.backend.Limits;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.api.internal.Futures;
import grotto.api.r1cs.BitMask;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Checks of closing, cancellation and concurrent use. */
final class LifecycleChecks {
  private static final int THREAD_COUNT = 4;
  private static final int CALL_COUNT = 12;
  private static final int CANCELLATION_COUNT = 5;
  private static final int LOG = 7;
  private static final int SIZE = 1 << LOG;

  private final Device device;
  private final Curve curve;
  private final ReferenceArithmetic reference;

  LifecycleChecks(Device device, Curve curve) {
    this.device = device;
    this.curve = curve;
    this.reference = new ReferenceArithmetic(curve.g1());
  }

  List<Check> listChecks() {
    return List.of(
        Inputs.newCheck(
            curve, curve + " handles close twice and then reject calls", this::checkClosedHandles),
        Inputs.newCheck(curve, curve + " concurrent callers", this::checkConcurrentCallers),
        Inputs.newCheck(
            curve, curve + " the device is usable after cancellation", this::checkCancellation));
  }

  static Check newCloseCheck(Backend backend, DeviceInfo info, Limits limits) {
    Curve curve = info.curves().stream().sorted().findFirst().orElseThrow();
    return Inputs.newCheck(
        curve,
        "the device closes twice and leaves no thread",
        inputs -> {
          Set<Thread> before = Thread.getAllStackTraces().keySet();
          Device device = backend.open(info, limits);
          try (device) {
            new LifecycleChecks(device, curve).checkClosedHandles(inputs);
          }
          device.close();
          if (info.supports(Ability.VECTORS, curve)) {
            assertRejected("allocating on a closed device", () -> device.allocate(curve, 1));
          }
          Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
          started.removeIf(
              thread -> thread.isDaemon() || before.contains(thread) || awaitTermination(thread));
          Check.assertEquals(Set.of(), started, "threads that would keep the JVM alive");
        });
  }

  private static boolean awaitTermination(Thread thread) {
    try {
      return thread.join(Duration.ofSeconds(1));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private boolean supports(Ability ability) {
    return device.info().supports(ability, curve);
  }

  private void checkClosedHandles(Inputs inputs) {
    Element one = curve.fr().one();
    Vector closed = closeTwice(inputs.upload(device, inputs.uniformScalars(SIZE)));
    // Two live vectors would share memory if the second close had freed it again.
    Scalars values = inputs.uniformScalars(SIZE);
    try (Vector live = inputs.upload(device, values);
        Vector other = inputs.upload(device, inputs.uniformScalars(SIZE))) {
      values.assertEquals(inputs.download(live), "a vector allocated after a double close");
      assertRejected("reading a closed vector", () -> inputs.download(closed));
      assertRejected("writing a closed vector", () -> closed.write(0, values.bytes()));
      if (supports(Ability.VECTORS)) {
        assertRejected(
            "multiplying a closed vector", () -> device.vectors().multiply(other, live, closed));
      }
      if (supports(Ability.NTT)) {
        Element root = curve.fr().rootOfUnity(5, LOG);
        assertRejected(
            "transforming a closed vector", () -> device.ntt().evaluate(closed, root, one));
      }
      if (supports(Ability.MSM)) {
        checkClosedBases(inputs, live);
      }
    }
  }

  private void checkClosedBases(Inputs inputs, Vector scalars) {
    KnownDiscreteLogPoints known =
        KnownDiscreteLogPoints.distinct(inputs, curve.g1(), Layout.MONTGOMERY, SIZE);
    Bases bases = closeTwice(device.msm().load(known.points(), Reuse.MANY));
    assertRejected("MSM of closed bases", () -> device.msm().sum(bases, scalars));
    SparseBases sparseBases =
        device.msm().load(known.points(), BitMask.range(SIZE, 0, SIZE), Reuse.ONCE);
    try (sparseBases;
        DeviceWitness live = device.upload(inputs.randomWitness(SIZE, 0.5))) {
      DeviceWitness closed = closeTwice(device.upload(live.witness()));
      assertRejected(
          "MSM of a closed witness", () -> device.msm().multiplyFieldWires(sparseBases, closed));
      sparseBases.close();
      assertRejected(
          "MSM of closed sparse bases", () -> device.msm().sumBooleanWires(sparseBases, live));
    }
  }

  private static <T extends Handle> T closeTwice(T handle) {
    handle.close();
    handle.close();
    return handle;
  }

  private static void assertRejected(String description, Runnable action) {
    Check.assertThrows(IllegalStateException.class, description, action);
  }

  private void checkConcurrentCallers(Inputs inputs) {
    if (supports(Ability.NTT)) {
      runConcurrently(inputs, this::assertTransforms);
    }
    if (supports(Ability.MSM)) {
      KnownDiscreteLogPoints known =
          KnownDiscreteLogPoints.distinct(inputs, curve.g1(), Layout.MONTGOMERY, SIZE);
      try (Bases shared = device.msm().load(known.points(), Reuse.MANY)) {
        runConcurrently(inputs, forked -> assertMsm(forked, known, shared));
      }
    }
  }

  private void checkCancellation(Inputs inputs) {
    try (Vector vector = inputs.upload(device, inputs.uniformScalars(SIZE))) {
      if (supports(Ability.NTT)) {
        Element root = curve.fr().rootOfUnity(5, LOG);
        cancelAtCheckpoints(() -> device.ntt().extend(vector, root, root));
        assertTransforms(inputs);
      }
      if (supports(Ability.MSM)) {
        KnownDiscreteLogPoints known =
            KnownDiscreteLogPoints.distinct(inputs, curve.g1(), Layout.MONTGOMERY, SIZE);
        cancelAtCheckpoints(() -> device.msm().load(known.points(), Reuse.MANY).close());
        try (Bases bases = device.msm().load(known.points(), Reuse.MANY)) {
          cancelAtCheckpoints(() -> device.msm().sum(bases, vector));
          assertMsm(inputs, known, bases);
        }
      }
    }
  }

  /** Cancels {@code work} at each of its first checkpoints, if it has any. */
  private static void cancelAtCheckpoints(Runnable work) {
    for (int passes = 0; passes < CANCELLATION_COUNT; passes++) {
      AtomicInteger remaining = new AtomicInteger(passes);
      Runnable hook =
          () -> {
            if (remaining.getAndDecrement() <= 0) {
              throw new CancellationException();
            }
          };
      try {
        Checkpoint.runWithHook(hook, work);
      } catch (CancellationException _) {
        continue;
      }
      Check.assertEquals(false, remaining.get() < 0, "work continued after its checkpoint threw");
      return;
    }
  }

  private void assertTransforms(Inputs inputs) {
    Element root = curve.fr().rootOfUnity(5, LOG).pow(2 * inputs.random.nextLong(SIZE) + 1);
    new NttChecks(device, curve, new Sizes(LOG, LOG))
        .assertTransforms(inputs, inputs.uniformScalars(SIZE), root, inputs.randomScalar());
  }

  private void assertMsm(Inputs inputs, KnownDiscreteLogPoints known, Bases bases) {
    Scalars scalars = inputs.uniformScalars(SIZE);
    try (Vector vector = inputs.upload(device, scalars)) {
      Point sum = device.msm().sum(bases, vector);
      reference.assertMultiple(known.computeMsmLogarithm(scalars::get), sum, "an MSM");
    }
  }

  private static void runConcurrently(Inputs inputs, Consumer<Inputs> work) {
    try (ExecutorService callers = Executors.newFixedThreadPool(THREAD_COUNT)) {
      Stream.generate(inputs::fork)
          .limit(CALL_COUNT)
          .map(forked -> CompletableFuture.runAsync(() -> work.accept(forked), callers))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw new AssertionError("with concurrent callers: " + Futures.unwrap(e), e);
    }
  }
}
