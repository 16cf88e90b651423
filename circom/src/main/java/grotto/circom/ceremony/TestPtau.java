package grotto.circom.ceremony;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.api.curve.PointArray.Layout.MONTGOMERY;

import grotto.api.BadInputException;
import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.circom.ceremony.PtauFile.Series;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.BinaryWriter;
import grotto.prover.groth16.KeyFormat;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Function;

/**
 * Makes a prepared {@code .ptau} from secrets that one process draws and discards, by fixed-base
 * multiplication. It records no contribution, so it is for tests and benchmarks only.
 */
public final class TestPtau {
  private static final int CHUNK_SIZE = 1 << 20;

  private final Curve curve;
  private final Device device;
  private final AtomicFile file;

  private TestPtau(Curve curve, Device device, AtomicFile file) {
    this.curve = curve;
    this.device = device;
    this.file = file;
  }

  /** Writes a file for domains of up to 2^{@code power} rows. */
  public static void write(Curve curve, int power, Path output, Device device) {
    if (power < 1 || power >= curve.fr().twoAdicity()) {
      throw new BadInputException(
          "power must be from 1 to %s on %s, not %s"
              .formatted(curve.fr().twoAdicity() - 1, curve, power));
    }
    try (AtomicFile file = AtomicFile.create(output)) {
      new TestPtau(curve, device, file).writeSections(power);
      file.commit();
    }
  }

  private void writeSections(int power) {
    SecureRandom random = new SecureRandom();
    Element tau = curve.fr().random(random);
    Element alpha = curve.fr().random(random);
    Element beta = curve.fr().random(random);
    Function<Series, Element> getFactor =
        series ->
            switch (series) {
              case TAU_G1, TAU_G2 -> curve.fr().one();
              case ALPHA_TAU_G1 -> alpha;
              case BETA_TAU_G1 -> beta;
            };
    var writer = new SectionWriter(file, PtauFile.encodePreparedHeader(curve, power));
    for (Series series : Series.values()) {
      Group group = series.getGroup(curve);
      long count = series.countPowers(power);
      try (Vector logs = device.allocate(curve, count)) {
        device.vectors().powers(logs, getFactor.apply(series), tau);
        writeMultiples(
            group, logs, writer.reserveSection(series.powersId, count * group.pointBytes()));
      }
    }
    List<Point> betaG2 = List.of(curve.g2().generator().multiply(beta));
    writer.append(
        new BinaryWriter()
            .section(PtauFile.BETA_G2, new BinaryWriter().points(MONTGOMERY, betaG2))
            .section(PtauFile.CONTRIBUTIONS, new BinaryWriter().u32(0)));
    for (Series series : Series.values()) {
      Group group = series.getGroup(curve);
      long position =
          writer.reserveSection(
              series.lagrangeId, series.countLagrangePoints(power) * group.pointBytes());
      for (long size = 1; size <= series.getMaxBasisSize(power); size *= 2) {
        try (Vector logs = device.allocate(curve, size);
            Arena arena = Arena.ofShared()) {
          device.vectors().powers(logs, getFactor.apply(series), tau);
          if (size > series.countPowers(power)) {
            logs.write(size - 1, arena.allocate(SCALAR_BYTES, Long.BYTES));
          }
          device.ntt().interpolate(logs, KeyFormat.ZKEY.root(curve, size), curve.fr().one());
          writeMultiples(group, logs, position + (size - 1) * group.pointBytes());
        }
      }
    }
  }

  private void writeMultiples(Group group, Vector logs, long position) {
    long capacity = Math.min(CHUNK_SIZE, logs.size());
    try (Arena arena = Arena.ofShared();
        Vector chunkLogs = device.allocate(curve, capacity)) {
      MemorySegment scalarBuffer = arena.allocate(capacity * SCALAR_BYTES, Long.BYTES);
      PointArray pointBuffer = PointArray.allocate(group, MONTGOMERY, capacity, arena);
      for (long first = 0; first < logs.size(); first += capacity) {
        PointArray points = pointBuffer.slice(0, Math.min(capacity, logs.size() - first));
        MemorySegment scalars = scalarBuffer.asSlice(0, points.size() * SCALAR_BYTES);
        logs.read(first, scalars);
        chunkLogs.write(0, scalars);
        device.msm().multiples(group.generator(), chunkLogs, points);
        file.write(position + first * group.pointBytes(), points.bytes());
      }
    }
  }
}
