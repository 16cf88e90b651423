package grotto.backend.gpu.points;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.curve.Group;
import grotto.api.internal.Endomorphism;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.Arguments;
import grotto.backend.gpu.source.KernelFile;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The scratch and launches for multiplying a chunk of points by scalars: it recodes the scalars,
 * builds an affine table of small multiples for each point, and runs {@code multiply_points}.
 */
final class ScalarMultiplier {
  /** MAX_DIGITS in signed_digits.h, and the length. */
  private static final int DIGIT_STRING_BYTES = 136;

  /** Bounds a chunk's duration: this many waves of G1 points take 75 ms on a large GPU. */
  private static final int MAX_WAVES = 24;

  /** Keeps the coordinate indices of a table within a signed 32-bit word. */
  private static final long MAX_POINTS = 1 << 24;

  private final Kernels recode;
  private final Kernels affineKernels;
  private final Kernels multiply;
  private final MemorySegment constantBytes;
  private final byte[] beta;
  private final long capacity;
  private final Scratch scratch = new Scratch();
  private final BatchAffine affine;
  private final Slot constants;
  private final Slot entryCount;
  private final Slot scalars;
  private final Slot digits;
  private final Slot table;
  private final Slot jacobians;
  private final Slot points;

  private ScalarMultiplier(Gpu gpu, Group group, long capacity, int pointsPerItem) {
    recode = gpu.kernels(KernelFile.RECODE, group.curve().fr());
    affineKernels = gpu.kernels(KernelFile.BATCH_AFFINE, group.field());
    multiply = gpu.kernels(KernelFile.SCALAR_MULTIPLY, group.field());
    constantBytes = DigitSet.encodeConstants(group);
    beta = Arguments.encodeMontgomery(Endomorphism.of(group).beta());
    this.capacity = capacity;
    long pointCount = capacity * pointsPerItem;
    long scalarCount = capacity * (2L * pointsPerItem - 1);
    affine = new BatchAffine(gpu, group, scratch, pointCount);
    constants = scratch.reserveBytes(constantBytes.byteSize());
    entryCount = scratch.reserveWords(1);
    scalars = scratch.reserveBytes(scalarCount * SCALAR_BYTES);
    digits = scratch.reserveBytes(scalarCount * DIGIT_STRING_BYTES);
    table = scratch.reserveBytes(2 * pointCount * DigitSet.ENTRY_COUNT * group.pointBytes());
    jacobians = scratch.reserveBytes(pointCount * group.pointBytes() * 3 / 2);
    points = scratch.reserveBytes(pointCount * group.pointBytes());
  }

  /**
   * Plans the largest chunks that fit in memory, of at most {@code itemCount} items.
   *
   * @param pointsPerItem 1 for {@link #scale}, or 3 for {@link #multiplyButterflyOperands}
   */
  static ScalarMultiplier plan(Gpu gpu, Group group, long itemCount, int pointsPerItem) {
    Kernels kernels = gpu.kernels(KernelFile.SCALAR_MULTIPLY, group.field());
    long maxPoints = (long) MAX_WAVES * kernels.residentThreads() / group.field().degree();
    long capacity = Math.clamp(itemCount, 1, Math.min(maxPoints, MAX_POINTS) / pointsPerItem);
    while (true) {
      ScalarMultiplier candidate = new ScalarMultiplier(gpu, group, capacity, pointsPerItem);
      if (capacity == 1 || MemoryBudget.fits(gpu, candidate.scratch)) {
        return candidate;
      }
      // Whole work groups keep the threads of a warp within one block of a transform.
      capacity = capacity * 3 / 4;
      capacity -= capacity > kernels.groupSize() ? capacity % kernels.groupSize() : 0;
    }
  }

  /** Returns the maximum number of items in a chunk. */
  long capacity() {
    return capacity;
  }

  /** Returns the scratch with which a chunk's scope must be opened. */
  Scratch scratch() {
    return scratch;
  }

  BatchAffine affine() {
    return affine;
  }

  /** Returns the buffer for the canonical scalars of a chunk. */
  Slot scalars() {
    return scalars;
  }

  /** Returns a buffer for a chunk's points, which the multiplier uses only for results. */
  Slot points() {
    return points;
  }

  /**
   * Enqueues out[outIndex + i] = hostScalars[i]·source[indices[i]], or source[i] without {@code
   * indices}. Only the table entries that the scalars use are built.
   */
  void scale(
      CommandScope scope,
      PointView source,
      @Nullable Buffer indices,
      MemorySegment hostScalars,
      Buffer out,
      long outIndex) {
    long count = hostScalars.byteSize() / SCALAR_BYTES;
    scope.write(scope.buffer(scalars), 0, hostScalars);
    recodeScalars(scope, count, false);
    gather(scope, source, indices, count, 0);
    buildTables(scope, count, scope.readWord(scope.buffer(entryCount), 0));
    scope.launch(
        multiply, "multiply_points", count, table, digits, count, 0, 0, 0, count, jacobians);
    affine.normalize(scope, jacobians, out, outIndex, count);
  }

  /**
   * Enqueues the three products of each of {@code count} radix-4 butterflies. With the five scalars
   * s of a butterfly's block in {@link #scalars}, {@link #points} receives every s0·x1 + s1·x3,
   * then every s2·x1 + s3·x3, and then every s4·x2.
   */
  void multiplyButterflyOperands(
      CommandScope scope, PointView x1, PointView x2, PointView x3, long count, long blockCount) {
    int blockShift = x1.runBits();
    boolean sliding = 1L << blockShift >= Math.min(multiply.groupSize(), 64);
    recodeScalars(scope, 5 * blockCount, sliding);
    gather(scope, x1, null, count, 0);
    gather(scope, x3, null, count, count);
    gather(scope, x2, null, count, 2 * count);
    buildTables(scope, 3 * count, sliding ? DigitSet.ODD_ENTRY_COUNT : DigitSet.ENTRY_COUNT);
    scope.launch(
        multiply,
        "multiply_points",
        3 * count,
        table,
        digits,
        count,
        2,
        x1.first() % (1L << blockShift),
        blockShift,
        blockCount,
        jacobians);
    affine.normalize(scope, jacobians, scope.buffer(points), 0, 3 * count);
  }

  private void recodeScalars(CommandScope scope, long count, boolean sliding) {
    scope.write(scope.buffer(constants), 0, constantBytes);
    scope.clear(entryCount);
    scope.launch(
        recode, "recode_scalars", count, scalars, count, constants, sliding, digits, entryCount);
  }

  private void gather(
      CommandScope scope, PointView source, @Nullable Buffer indices, long count, long tableIndex) {
    scope.launch(
        affineKernels,
        "gather_points",
        count,
        source.buffer(),
        source.encode(),
        indices,
        count,
        table,
        tableIndex);
  }

  /** Completes the tables of {@code count} points from entry 0; see {@code load_digit}. */
  private void buildTables(CommandScope scope, long count, int usedEntries) {
    Buffer buffer = scope.buffer(table);
    for (int entry = 0; entry < usedEntries; entry++) {
      long first = 2 * count * entry;
      if (entry > 0) {
        DigitSet.Addition addition = DigitSet.findAddition(entry);
        DigitSet.Digit digit = addition.addend();
        long x = 4 * count * digit.entry();
        long rotatedX = digit.rotation() == 0 ? x : x + 2 * count + digit.rotation() - 1;
        affine.add(
            scope,
            PointView.from(buffer, 2 * count * addition.entry()),
            new PointView(buffer, 0, 0, 0, rotatedX, x + 1, digit.negative()),
            PointView.from(buffer, first),
            count);
      }
      scope.launch(affineKernels, "rotate_points", count, table, first, count, beta);
    }
  }
}
