package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.BadInputException;
import grotto.api.curve.Point;
import grotto.prover.format.InputSource;
import java.nio.file.Path;
import java.util.List;

/** The first two powers in each array of an SRS, which verify aggregates of any size. Immutable. */
public final class VerifierSrs {
  /** The generators g and h, and their multiples by one secret. */
  record Secret(Point g, Point h, Point gPower, Point hPower) {}

  final Secret first;
  final Secret second;

  VerifierSrs(SrsFile file) {
    first = readSecret(file, 0);
    second = readSecret(file, 1);
    if (!first.g().equals(second.g()) || !first.h().equals(second.h())) {
      throw new BadInputException("is corrupt: its arrays start with different generators");
    }
  }

  /**
   * Reads the file that Filecoin names {@code v28-fil-inner-product-v1.srs}.
   *
   * @throws BadInputException naming the file and the cause
   */
  public static VerifierSrs read(Path file) {
    return read(InputSource.ofFile(file));
  }

  /** Like {@link #read(Path)}, from any source. */
  public static VerifierSrs read(InputSource source) {
    return source.read(bytes -> new VerifierSrs(new SrsFile(bytes)));
  }

  private static Secret readSecret(SrsFile file, int secret) {
    List<Point> g1 = file.readPowers(CURVE.g1(), secret, 2);
    List<Point> g2 = file.readPowers(CURVE.g2(), secret, 2);
    return new Secret(g1.get(0), g2.get(0), g1.get(1), g2.get(1));
  }
}
