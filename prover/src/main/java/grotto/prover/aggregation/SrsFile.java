package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.BadInputException;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.internal.Parallel;
import grotto.prover.format.internal.FileKind;
import grotto.prover.format.internal.SegmentReader;
import grotto.prover.pairing.Subgroups;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * bellperson's SRS file: aⁱ·g, bⁱ·g, aⁱ·h and bⁱ·h for two secrets a and b. Each array is a
 * big-endian 32-bit count and then compressed points.
 */
final class SrsFile {
  static final int SECRET_COUNT = 2;
  static final List<Group> GROUPS = List.of(CURVE.g1(), CURVE.g2());

  private static final int POINTS_PER_TASK = 64;

  private final List<MemorySegment> arrays = new ArrayList<>();

  SrsFile(MemorySegment bytes) {
    if (FileKind.detect(bytes) != FileKind.SRS) {
      throw new BadInputException(FileKind.SRS.describeMismatch(bytes));
    }
    SegmentReader in = new SegmentReader("the SRS", bytes);
    for (Group group : GROUPS) {
      for (int secret = 0; secret < SECRET_COUNT; secret++) {
        long length = in.readU32BigEndian() * getCompressedBytes(group);
        arrays.add(in.readSlice(formatName(group, secret), length));
      }
    }
    if (in.remaining() > 0) {
      throw new BadInputException(
          "is corrupt: " + in.remaining() + " bytes follow its four arrays");
    }
  }

  private static int getCompressedBytes(Group group) {
    return group.pointBytes() / 2;
  }

  /** Decodes and checks the first {@code count} powers of one secret. */
  List<Point> readPowers(Group group, int secret, int count) {
    String name = formatName(group, secret);
    MemorySegment array = arrays.get(GROUPS.indexOf(group) * SECRET_COUNT + secret);
    int pointBytes = getCompressedBytes(group);
    if (array.byteSize() / pointBytes < count) {
      throw new BadInputException(
          "is too small: %s has %s points, but %s are needed"
              .formatted(name, array.byteSize() / pointBytes, count));
    }
    Point[] points = new Point[count];
    Parallel.forRanges(
        count,
        POINTS_PER_TASK,
        (from, to) -> {
          var in = new SegmentReader(name, array.asSlice(from * pointBytes));
          for (int i = (int) from; i < to; i++) {
            points[i] = in.readCompressedPoint("point " + i + " of " + name, group);
            if (points[i].isInfinity()) {
              throw new BadInputException("point " + i + " of " + name + " is infinity");
            }
          }
        });
    List<Point> powers = List.of(points);
    Subgroups.findFirstOutside(powers)
        .ifPresent(
            index -> {
              throw new BadInputException(
                  "point " + index + " of " + name + " is outside the subgroup");
            });
    return powers;
  }

  private static String formatName(Group group, int secret) {
    return "SRS array " + (GROUPS.indexOf(group) * SECRET_COUNT + secret + 1);
  }
}
