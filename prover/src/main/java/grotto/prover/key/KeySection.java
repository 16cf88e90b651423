package grotto.prover.key;

import grotto.api.BadInputException;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.BitMask;
import grotto.prover.pairing.Subgroups;
import java.util.function.Supplier;

/**
 * One of a proving key's arrays of points.
 *
 * @param name the file and the section, for messages
 * @param indices point k belongs to the k-th member: a wire, or for H a row
 */
public record KeySection(String name, PointArray points, BitMask indices) {
  private static final int POINTS_PER_TASK = 1024;

  /** Runs work that reads the points, and names this section for any that is off the curve. */
  public <T> T withErrorContext(Supplier<T> work) {
    try {
      return work.get();
    } catch (InvalidPointException e) {
      throw new BadInputException(name + ": " + e.getMessage() + "; the key is corrupt", e);
    }
  }

  /**
   * Checks every point on the host.
   *
   * @param eachInSubgroup if false, only the sum of each range of points is tested for the
   *     subgroup. That is many times faster and finds corruption, though not points forged to
   *     cancel.
   */
  public void check(boolean eachInSubgroup) {
    Parallel.forRanges(
        points.size(),
        POINTS_PER_TASK,
        (from, to) -> {
          if (eachInSubgroup
              || !Subgroups.isInSubgroup(withErrorContext(() -> addRange(from, to)))) {
            for (long index = from; index < to; index++) {
              requireInSubgroup(index);
            }
          }
        });
  }

  private Point addRange(long from, long to) {
    Point sum = points.group().infinity();
    for (long index = from; index < to; index++) {
      sum = sum.add(points.get(index));
    }
    return sum;
  }

  private void requireInSubgroup(long index) {
    if (!Subgroups.isInSubgroup(withErrorContext(() -> points.get(index)))) {
      throw new BadInputException(
          name + ": point " + index + " is outside the subgroup; the key is corrupt");
    }
  }
}
