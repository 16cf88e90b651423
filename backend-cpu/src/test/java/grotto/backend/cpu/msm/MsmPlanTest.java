package grotto.backend.cpu.msm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.Limits;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.backend.cpu.CpuBackend;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MsmPlanTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 16, 64, 384})
  void tasksCoverEveryWindowOnce(int threads) {
    for (int terms = 1; terms < 1 << 21; terms += 1 + terms / 3) {
      MsmPlan plan = MsmPlan.choose(255 + terms % 2, terms, threads);
      double[] covered = new double[plan.windows().count()];
      for (MsmPlan.Task task : plan.tasks()) {
        assertTrue(task.first() < task.end() && task.from() < task.to(), task::toString);
        for (int window = task.first(); window < task.end(); window++) {
          assertEquals(covered[window], task.from(), plan::toString);
          covered[window] = task.to();
        }
      }
      double[] whole = new double[covered.length];
      Arrays.fill(whole, 1);
      assertArrayEquals(whole, covered, plan::toString);
    }
  }

  /** The conformance suite's MSMs are too short to be split. */
  @ParameterizedTest
  @CsvSource({
    "BN254, 1, 2, 70001, MANY",
    "BLS12_381, 1, 16, 50021, ONCE",
    "BN254, 2, 64, 40009, ONCE"
  })
  void splitWindowsGiveTheCorrectResult(
      Curve curve, int degree, int threads, int terms, Reuse reuse) {
    PrimeField fr = curve.fr();
    MsmPlan plan = MsmPlan.choose(fr.bitLength() + 1, terms, threads);
    assertTrue(plan.tasks().stream().anyMatch(task -> task.from() > 0), plan::toString);

    Random random = new Random(terms);
    Element repeated = fr.random(random);
    List<Supplier<Element>> distributions =
        List.of(
            () -> fr.random(random),
            () -> repeated, // One bucket spans several parts.
            () -> fr.of(random.nextLong(Long.MAX_VALUE)), // The high windows are empty.
            () -> random.nextInt(terms / 4) == 0 ? fr.random(random) : fr.zero(),
            () -> random.nextBoolean() ? fr.of(-1) : fr.random(random));
    Group group = degree == 1 ? curve.g1() : curve.g2();
    CpuBackend backend = new CpuBackend();
    Limits limits = new Limits(threads, Long.MAX_VALUE, Long.MAX_VALUE);
    try (Arena arena = Arena.ofShared();
        Device device = backend.open(backend.devices().getFirst(), limits);
        Bases bases = device.msm().load(multiples(group, terms, arena), reuse);
        Vector vector = device.allocate(curve, terms)) {
      for (Supplier<Element> distribution : distributions) {
        List<Element> scalars = Stream.generate(distribution).limit(terms).toList();
        Element logarithm = fr.zero();
        for (int i = 0; i < terms; i++) {
          logarithm = logarithm.add(scalars.get(i).multiply(fr.of(i + 1)));
        }
        vector.set(scalars);
        assertEquals(group.generator().multiply(logarithm), device.msm().sum(bases, vector));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"MANY, 1000, true", "MANY, 4, false", "ONCE, 1000, false"})
  void secondMsmPrecomputesMultiplesWithinTheLimit(
      Reuse reuse, long limitInKeySizes, boolean expectsMultiples) {
    int terms = 600;
    Group group = Curve.BN254.g1();
    PrimeField fr = group.curve().fr();
    Random random = new Random(1);
    List<Element> scalars = Stream.generate(() -> fr.random(random)).limit(terms).toList();
    Element logarithm = fr.zero();
    for (int i = 0; i < terms; i++) {
      logarithm = logarithm.add(scalars.get(i).multiply(fr.of(i + 1)));
    }
    CpuBackend backend = new CpuBackend();
    Limits limits = new Limits(2, limitInKeySizes * terms * group.pointBytes(), Long.MAX_VALUE);
    try (Arena arena = Arena.ofShared();
        Device device = backend.open(backend.devices().getFirst(), limits)) {
      try (Bases bases = device.msm().load(multiples(group, terms, arena), reuse);
          Vector vector = device.allocate(group.curve(), terms)) {
        vector.set(scalars);
        long loadedBytes = device.bytesInUse();
        for (int call = 1; call <= 3; call++) {
          assertEquals(group.generator().multiply(logarithm), device.msm().sum(bases, vector));
          assertEquals(expectsMultiples && call >= 2, device.bytesInUse() > loadedBytes);
        }
      }
      assertEquals(0, device.bytesInUse());
    }
  }

  /** Point i is i + 1 times the generator. */
  private static PointArray multiples(Group group, int count, Arena arena) {
    PointArray points = PointArray.allocate(group, PointArray.Layout.MONTGOMERY, count, arena);
    Point point = group.infinity();
    for (int i = 0; i < count; i++) {
      point = point.add(group.generator());
      points.set(i, point);
    }
    return points;
  }
}
