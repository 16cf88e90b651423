package grotto.prover.pairing;

import grotto.api.BadInputException;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.internal.Parallel;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * Point arithmetic that runs on the host with no backend, so that it can check a device's results.
 */
public final class Points {
  private static final int MAX_WINDOW_BITS = 12;

  /** Below this many points, threads cost more than they save. */
  private static final int MIN_PARALLEL_POINTS = 64;

  private Points() {}

  /** Returns the point normalized, or throws an error that names it. */
  public static Point requireInSubgroup(String name, Point point, Group group) {
    if (point.group() != group) {
      throw new BadInputException(name + " is in " + point.group() + ", not in " + group);
    }
    Point affine = point.normalized();
    if (!affine.isOnCurve()) {
      throw new BadInputException(name + " is not on the curve");
    }
    if (!Subgroups.isInSubgroup(affine)) {
      throw new BadInputException(name + " is on the curve but outside the subgroup");
    }
    return affine;
  }

  /** Like {@link #requireInSubgroup}, and rejects infinity. */
  public static Point requireNonIdentity(String name, Point point, Group group) {
    if (point.isInfinity()) {
      throw new BadInputException(name + " is the point at infinity, so the key is unsafe");
    }
    return requireInSubgroup(name, point, group);
  }

  /** Returns Σ scalars[i]·points[i] by the bucket method; short scalars cost less. */
  public static Point multiScalarMultiply(
      Group group, List<Point> points, List<BigInteger> scalars) {
    int bits = scalars.stream().mapToInt(BigInteger::bitLength).max().orElse(0);
    long effectiveCount =
        scalars.stream().mapToLong(BigInteger::bitLength).sum() / Math.max(1, bits);
    int windowBits =
        Math.clamp(Long.SIZE - Long.numberOfLeadingZeros(effectiveCount) - 3, 1, MAX_WINDOW_BITS);
    Point[] windows = new Point[Math.ceilDiv(bits, windowBits)];
    Parallel.forRanges(
        windows.length,
        effectiveCount < MIN_PARALLEL_POINTS ? Integer.MAX_VALUE : 1,
        (from, to) -> {
          for (int i = (int) from; i < to; i++) {
            windows[i] = sumWindow(group, points, scalars, i * windowBits, windowBits);
          }
        });
    Point sum = group.infinity();
    for (int i = windows.length - 1; i >= 0; i--) {
      for (int bit = 0; bit < windowBits; bit++) {
        sum = sum.twice();
      }
      sum = sum.add(windows[i]);
    }
    return sum;
  }

  private static Point sumWindow(
      Group group, List<Point> points, List<BigInteger> scalars, int firstBit, int windowBits) {
    Point[] buckets = new Point[1 << windowBits];
    Arrays.fill(buckets, group.infinity());
    for (int i = 0; i < points.size(); i++) {
      int digit = scalars.get(i).shiftRight(firstBit).intValue() & (buckets.length - 1);
      if (digit != 0) {
        buckets[digit] = buckets[digit].add(points.get(i));
      }
    }
    Point runningSum = group.infinity();
    Point sum = group.infinity();
    for (int digit = buckets.length - 1; digit > 0; digit--) {
      runningSum = runningSum.add(buckets[digit]);
      sum = sum.add(runningSum);
    }
    return sum;
  }
}
