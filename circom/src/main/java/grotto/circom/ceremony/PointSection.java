package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.Checkpoint;
import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.internal.Parallel;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.SegmentReader;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** Points of an input file. {@code name} identifies the file and the section in messages. */
record PointSection(String name, PointArray points) {
  static PointSection read(Path file, SegmentReader section, Group group, long count) {
    MemorySegment bytes = section.readRemaining(count, group.pointBytes());
    return new PointSection(file + ": " + section.name(), new PointArray(group, MONTGOMERY, bytes));
  }

  long size() {
    return points.size();
  }

  PointSection slice(long from, long size) {
    return new PointSection(name, points.slice(from, size));
  }

  Point getPoint(long index) {
    try {
      return points.get(index);
    } catch (InvalidPointException e) {
      throw new BadInputException(
          name + " has a point that is not on the curve; the file is corrupt", e);
    }
  }

  /** Runs an operation that reads the points, and then releases their pages. */
  void consume(Consumer<PointArray> operation) {
    try {
      operation.accept(points);
    } catch (InvalidPointException e) {
      throw diagnose(e);
    }
    InputFiles.releasePages(points.bytes());
  }

  /** Like {@link #consume}, in chunks; {@code operation} also receives each one's first index. */
  void consumeChunks(long chunkSize, ObjLongConsumer<PointArray> operation) {
    for (long from = 0; from < size(); from += chunkSize) {
      long first = from;
      Checkpoint.pass();
      slice(first, Math.min(chunkSize, size() - first))
          .consume(chunk -> operation.accept(chunk, first));
    }
  }

  /** Throws if one of the points is invalid; otherwise returns the failure as a device fault. */
  BackendException diagnose(InvalidPointException failure) {
    Parallel.forRanges(points.size(), 1 << 12, this::requireOnCurve);
    return new BackendException("the device computed a point that is not on the curve", failure);
  }

  private void requireOnCurve(long from, long to) {
    for (long index = from; index < to; index++) {
      getPoint(index);
    }
  }
}
