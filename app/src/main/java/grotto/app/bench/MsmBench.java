package grotto.app.bench;

import grotto.api.BackendException;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.prover.backends.OpenDevice;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code grotto bench msm}. Point i is x^i·G for a random x, so the host can compute every result.
 */
@Command(
    name = "msm",
    description = "Time multi-scalar multiplication, with the scalars already on the device.",
    footer = {
      "%nExample:",
      "  grotto bench msm --groups g1,g2 --sizes 2^20,3000000 --scalars uniform,64-bit"
    })
final class MsmBench extends Benchmark {
  private static final long POINTS_PER_CALL = 1 << 22;

  enum GroupName {
    G1,
    G2
  }

  /** In the order that they are run: the second is made by zeroing half of the first. */
  enum BaseKind {
    DISTINCT,
    HALF_INFINITE;

    boolean isFinite(long index) {
      return this == DISTINCT || index * 0x9e3779b97f4a7c15L < 0;
    }

    @Override
    public String toString() {
      return this == DISTINCT ? "distinct" : "half-infinite";
    }
  }

  private record Case(String work, Vector scalars, Point expected) {}

  @Option(names = "--groups", split = ",", paramLabel = "G", description = "g1 (the default), g2.")
  private List<GroupName> groups = List.of(GroupName.G1);

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      converter = Sizes.class,
      description = "Counts of points (default: 2^16,2^20).")
  private List<Long> sizes = List.of(1L << 16, 1L << 20);

  @Option(
      names = "--scalars",
      split = ",",
      paramLabel = "KIND",
      description = "uniform (the default), equal, 64-bit.")
  private List<Scalars> scalars = List.of(Scalars.UNIFORM);

  @Option(
      names = "--bases",
      split = ",",
      paramLabel = "KIND",
      description = "distinct (the default), half-infinite.")
  private List<BaseKind> bases = List.of(BaseKind.DISTINCT);

  @Option(
      names = "--reuse",
      split = ",",
      paramLabel = "KIND",
      description = "many (the default) lets the backend precompute tables; once does not.")
  private List<Reuse> reuses = List.of(Reuse.MANY);

  @Override
  void run(OpenDevice open) {
    long maxSize = Collections.max(sizes);
    for (Curve curve : curves) {
      for (GroupName name : groups) {
        Group group = name == GroupName.G1 ? curve.g1() : curve.g2();
        try (Arena arena = Arena.ofShared()) {
          Element x = curve.fr().random(new SplittableRandom());
          PointArray points =
              PointArray.allocate(group, PointArray.Layout.MONTGOMERY, maxSize, arena);
          generatePoints(open.device(), points, x);
          for (BaseKind kind : new TreeSet<>(bases)) {
            zeroInfinitePoints(points, kind);
            sizes.forEach(size -> timeSize(open, points.slice(0, size), x, kind));
          }
        }
      }
    }
  }

  static void generatePoints(Device device, PointArray points, Element x) {
    Group group = points.group();
    try (Vector logs = device.allocate(group.curve(), Math.min(POINTS_PER_CALL, points.size()))) {
      for (long first = 0; first < points.size(); first += logs.size()) {
        device.vectors().powers(logs, x.pow(first), x);
        PointArray part = points.slice(first, Math.min(logs.size(), points.size() - first));
        device.msm().multiples(group.generator(), logs, part);
      }
    }
  }

  private static void zeroInfinitePoints(PointArray points, BaseKind kind) {
    Parallel.forRanges(
        points.size(),
        1 << 16,
        (from, to) -> {
          for (long index = from; index < to; index++) {
            if (!kind.isFinite(index)) {
              points.slice(index, 1).bytes().fill((byte) 0);
            }
          }
        });
  }

  private void timeSize(OpenDevice open, PointArray points, Element x, BaseKind kind) {
    Group group = points.group();
    List<Case> cases = new ArrayList<>();
    try {
      for (Scalars distribution : scalars) {
        String work =
            "msm " + group + " " + distribution + (kind == BaseKind.DISTINCT ? "" : " " + kind);
        Vector vector = open.device().allocate(group.curve(), points.size());
        Element log = distribution.fill(vector, x, kind::isFinite);
        cases.add(new Case(work, vector, group.generator().multiply(log)));
      }
      reuses.forEach(reuse -> timeCases(open, points, reuse, cases));
    } finally {
      cases.forEach(each -> each.scalars().close());
    }
  }

  private void timeCases(OpenDevice open, PointArray points, Reuse reuse, List<Case> cases) {
    Device device = open.device();
    String prover = open.backend() + (reuse == Reuse.ONCE ? " once" : "");
    long bytesBefore = device.bytesInUse();
    long start = System.nanoTime();
    try (Bases loaded = device.msm().load(points, reuse)) {
      Map<String, Double> details = new LinkedHashMap<>();
      details.put("load ms", Session.millisSince(start));
      for (Case each : cases) {
        Session.Runs<Point> runs =
            session.time(
                () -> device.msm().sum(loaded, each.scalars()),
                sum -> {
                  if (!sum.equals(each.expected())) {
                    throw new BackendException(
                        "%s gave a wrong result for %s of %s points"
                            .formatted(prover, each.work(), points.size()));
                  }
                });
        details.put("held bytes", (double) (device.bytesInUse() - bytesBefore));
        session.report(runs.toRow(each.work(), points.size(), prover, details));
      }
    }
  }
}
