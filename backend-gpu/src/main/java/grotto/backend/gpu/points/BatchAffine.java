package grotto.backend.gpu.points;

import grotto.api.curve.Group;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;

/** Additions and normalizations that share their inversions; see {@code batch_affine.c}. */
final class BatchAffine {
  private final Kernels kernels;
  private final Slot products;

  /** Reserves scratch for operations on at most {@code maxCount} points. */
  BatchAffine(Gpu gpu, Group group, Scratch scratch, long maxCount) {
    kernels = gpu.kernels(KernelFile.BATCH_AFFINE, group.field());
    products = scratch.reserveBytes(maxCount * group.pointBytes() / 2);
  }

  /** Enqueues sums[i] = a[i] + b[i]. */
  void add(CommandScope scope, PointView a, PointView b, PointView sums, long count) {
    launchAdditions(scope, a, b, sums, sums, 1, count);
  }

  /** Enqueues (a[i], differences[i]) = (a[i] + b[i], a[i] - b[i]); both outputs share a buffer. */
  void addAndSubtract(
      CommandScope scope, PointView a, PointView b, PointView differences, long count) {
    launchAdditions(scope, a, b, a, differences, 2, count);
  }

  /** Enqueues converting {@code count} Jacobian points to affine ones at {@code outIndex}. */
  void normalize(CommandScope scope, Slot jacobians, Buffer out, long outIndex, long count) {
    long threads = countThreads(count);
    scope.launch(
        kernels, "normalize_points", threads, jacobians, out, outIndex, count, threads, products);
  }

  private void launchAdditions(
      CommandScope scope,
      PointView a,
      PointView b,
      PointView sums,
      PointView differences,
      int outputCount,
      long count) {
    long threads = countThreads(count);
    scope.launch(
        kernels,
        "add_points",
        threads,
        a.buffer(),
        a.encode(),
        b.buffer(),
        b.encode(),
        sums.buffer(),
        sums.encode(),
        differences.encode(),
        outputCount,
        count,
        threads,
        products);
  }

  /** Every thread computes one inversion, so there are no more than fill the device. */
  private long countThreads(long count) {
    return Math.min(count, kernels.residentThreads());
  }
}
