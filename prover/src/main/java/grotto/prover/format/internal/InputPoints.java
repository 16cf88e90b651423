package grotto.prover.format.internal;

import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.internal.Parallel;
import grotto.prover.groth16.VerifyingKey;
import java.util.Arrays;
import java.util.List;

/** Decodes a verifying key's input points. */
final class InputPoints {
  private InputPoints() {}

  static List<Point> decode(String section, PointArray encoded) {
    VerifyingKey.requireInputs(encoded.size());
    Point[] points = new Point[(int) encoded.size()];
    return InputFiles.withErrorContext(
        section,
        () -> {
          Parallel.forRanges(
              points.length,
              1024,
              (from, to) -> {
                for (int i = (int) from; i < to; i++) {
                  points[i] = encoded.get(i);
                }
              });
          return Arrays.asList(points);
        });
  }
}
