package grotto.prover.backends;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import grotto.api.backend.Backend;
import grotto.api.backend.Limits;
import grotto.api.backend.Vector;
import grotto.api.conformance.Check;
import grotto.api.conformance.Conformance;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.prover.backends.Altered.Replacement;
import java.lang.foreign.Arena;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the conformance suite fails a backend for each kind of fault. */
class InjectedFaultsTest {
  record Fault(String what, String check, int maxLog, String method, Replacement replacement) {
    Fault(String what, String check, String method, Replacement replacement) {
      this(what, check, 7, method, replacement);
    }

    @Override
    public String toString() {
      return what;
    }
  }

  static List<Fault> faults() {
    AtomicInteger callers = new AtomicInteger();
    AtomicLong leaked = new AtomicLong();
    return List.of(
        new Fault(
            "a sum that is wrong only from 33 to 64 points",
            "bn254 G1 MSM of every size",
            "sum",
            (arguments, real) -> {
              long size = ((Vector) arguments[1]).size();
              return size > 32 && size <= 64 ? shifted(real.call()) : real.call();
            }),
        new Fault(
            "a sum that drops the scalars past 2^14",
            "bn254 G1 MSM of 17411 terms",
            15,
            "sum",
            (arguments, real) -> {
              ((Vector) arguments[1]).write(1 << 14, Arena.ofAuto().allocate(1027 * 32, 8));
              return real.call();
            }),
        new Fault(
            "a sum that ignores its cancellation",
            "bn254 the device is usable after cancellation",
            "sum",
            (_, real) -> {
              try {
                return real.call();
              } catch (InvocationTargetException e) {
                return null;
              }
            }),
        new Fault(
            "a sum that cannot return infinity",
            "bn254 G1 MSM of special points",
            "sum",
            (_, real) -> {
              Point sum = (Point) real.call();
              return sum.isInfinity() ? shifted(sum) : sum;
            }),
        new Fault(
            "a wrong bit sum in G2",
            "bls12-381 G2 MSM over witnesses",
            "sumBooleanWiresBatch",
            (_, real) ->
                ((List<?>) real.call()).stream().map(sum -> ((Point) sum).negate()).toList()),
        new Fault(
            "a multiple left unwritten",
            "bn254 G1 fixed-base multiplication",
            "multiples",
            (arguments, real) -> {
              PointArray out = (PointArray) arguments[2];
              real.call();
              out.set(out.size() - 1, out.group().infinity());
              return null;
            }),
        new Fault(
            "points that are not checked",
            "bls12-381 G1 rejects invalid points",
            "load",
            (arguments, real) -> {
              try {
                return real.call();
              } catch (InvocationTargetException e) {
                PointArray points = (PointArray) arguments[0];
                arguments[0] = points.slice(0, 0);
                return real.call();
              }
            }),
        new Fault(
            "a large transform that takes the inverse root",
            "bls12-381 NTT of every size",
            "extend",
            (arguments, real) -> {
              if (((Vector) arguments[0]).size() > 64) {
                arguments[1] = ((Element) arguments[1]).inverse();
              }
              return real.call();
            }),
        new Fault(
            "an evaluation that leaves old values",
            "bn254 evaluation of blocks",
            "evaluate",
            (_, _) -> null),
        new Fault(
            "a vector that is not cleared",
            "bn254 vectors start as zeros and keep their bytes",
            "allocate",
            (_, real) -> {
              Vector vector = (Vector) real.call();
              vector.set(vector.size() > 100 ? List.of(vector.curve().fr().one()) : List.of());
              return vector;
            }),
        new Fault(
            "a transform that takes a closed vector",
            "bn254 handles close twice and then reject calls",
            "evaluate",
            (_, _) -> null),
        new Fault(
            "scratch memory shared between callers",
            "bn254 concurrent callers",
            "sum",
            (_, real) -> {
              callers.incrementAndGet();
              LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
              return callers.getAndDecrement() > 1 ? shifted(real.call()) : real.call();
            }),
        new Fault(
            "memory that is not given back",
            "bn254 vector arithmetic",
            "bytesInUse",
            (_, real) -> (Long) real.call() + leaked.addAndGet(32)),
        new Fault(
            "a thread that outlives the device",
            "the device closes twice and leaves no thread",
            "open",
            (_, real) -> {
              Thread.ofPlatform()
                  .daemon(false)
                  .start(() -> LockSupport.parkNanos(Duration.ofSeconds(8).toNanos()));
              return real.call();
            }));
  }

  private static Point shifted(Object sum) {
    Point point = (Point) sum;
    return point.add(point.group().generator());
  }

  @ParameterizedTest
  @MethodSource("faults")
  void checkPassesWithoutTheFaultAndFailsWithIt(Fault fault) {
    assertThatCode(() -> run(fault, Map.of())).doesNotThrowAnyException();
    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(() -> run(fault, Map.of(fault.method(), fault.replacement())));
  }

  private static void run(Fault fault, Map<String, Replacement> faults) {
    Backend backend = Altered.hostBackend(faults);
    try (Stream<Check> checks =
        Conformance.checks(backend, backend.devices().getFirst(), Limits.none(), fault.maxLog())) {
      checks
          .filter(check -> check.name().equals(fault.check()))
          .findFirst()
          .orElseThrow()
          .body()
          .run();
    }
  }
}
