package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.prover.format.internal.AtomicFile;
import grotto.prover.format.internal.BinaryWriter;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Makes an SRS from secrets that one process draws and discards. Whoever can read that process's
 * memory could forge aggregates, so it is only for tests.
 */
public final class TestSrs {
  private TestSrs() {}

  /** Writes an SRS in bellperson's format, for up to {@code maxProofCount} proofs. */
  public static void write(Path file, int maxProofCount, Device device) {
    SecureRandom random = new SecureRandom();
    write(
        file, maxProofCount, device, List.of(CURVE.fr().random(random), CURVE.fr().random(random)));
  }

  static void write(Path file, int maxProofCount, Device device, List<Element> secrets) {
    int powerCount = 2 * Batch.roundUp(maxProofCount);
    try (AtomicFile out = AtomicFile.create(file);
        Arena arena = Arena.ofShared();
        Vector powers = device.allocate(CURVE, powerCount)) {
      BinaryWriter content = new BinaryWriter();
      for (Group group : SrsFile.GROUPS) {
        PointArray points =
            PointArray.allocate(group, PointArray.Layout.MONTGOMERY, powerCount, arena);
        for (Element secret : secrets) {
          device.vectors().powers(powers, CURVE.fr().one(), secret);
          device.msm().multiples(group.generator(), powers, points);
          content
              .u32BigEndian(powerCount)
              .compressedPoints(LongStream.range(0, powerCount).mapToObj(points::get).toList());
        }
      }
      out.write(0, content.toBytes());
      out.commit();
    }
  }
}
