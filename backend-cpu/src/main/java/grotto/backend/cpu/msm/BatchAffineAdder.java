package grotto.backend.cpu.msm;

import static grotto.backend.cpu.field.BatchField.CAPACITY;
import static grotto.backend.cpu.field.Batches.LANES;

import grotto.api.curve.Group;
import grotto.api.field.Element;
import grotto.backend.cpu.field.BatchField;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.field.TransposeBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A batch of affine running sums, one in each lane, whose additions share an inversion.
 *
 * <p>Points come from and go to <em>tables</em>, in the Montgomery layout of {@link
 * grotto.api.curve.PointArray}. Tables never supply infinity, but a sum may become it. A product
 * divides by g² times that layout's radix, so every difference of x is multiplied by g to
 * compensate.
 */
final class BatchAffineAdder {
  private final BatchField field;
  private final TransposeBuffer transposer;
  private final int pointBytes;
  private final int g;
  private final int sumX;
  private final int sumY;
  private final int x;
  private final int y;
  private final int deltaY;
  private final int deltaX;
  private final int slope;
  private final int one;
  private final int beta;
  private final boolean[] infinite = new boolean[CAPACITY];
  private final boolean[] skipped = new boolean[CAPACITY];
  private final int[] restarts = new int[CAPACITY];

  /** Whether a lane may be infinity or skipped, or had equal x in the last addition. */
  private boolean hasExceptionalLane;

  BatchAffineAdder(Group group, KernelMode mode) {
    field = BatchField.of(group.field(), mode);
    transposer = new TransposeBuffer(field.prime(), 2 * field.degree(), CAPACITY);
    pointBytes = group.pointBytes();
    g = field.prime().representation().rootOfExcess();
    sumX = field.reserve();
    sumY = field.reserve();
    x = field.reserve();
    y = field.reserve();
    deltaY = field.reserve();
    deltaX = field.reserve();
    slope = field.reserve();
    one = field.reserve();
    beta = field.prime().reserve(1);
    field.fill(one, group.field().one());
  }

  /**
   * Selects a lane's next point by an entry: its index in the table, with the sign bit to negate
   * it.
   */
  void select(int lane, int entry) {
    transposer.offsets[lane] = (long) (entry & Integer.MAX_VALUE) * pointBytes;
    transposer.signs[lane] = entry >> 31 | 1;
  }

  /**
   * Makes the next {@link #add} leave a lane unchanged. Its selected entry must be in the table.
   */
  void skip(int lane) {
    skipped[lane] = true;
    hasExceptionalLane = true;
  }

  void setInfinity(int lane) {
    infinite[lane] = true;
    hasExceptionalLane = true;
  }

  /** Starts the first lanes at their selected points. */
  void start(MemorySegment table, int lanes) {
    load(table, sumX, sumY, lanes);
    Arrays.fill(infinite, 0, lanes, false);
  }

  /** Adds their selected points to the first lanes, and clobbers the rest of the last block. */
  void add(MemorySegment table, int lanes) {
    int blocks = Batches.blocksFor(lanes);
    load(table, x, y, lanes);
    field.combine(deltaX, x, g - 1, x, -g, sumX, blocks);
    field.subtract(deltaY, y, sumY, blocks);
    for (int lane = lanes; lane < blocks * LANES; lane++) {
      field.copyElement(deltaX, one, lane);
    }
    int restartCount = 0;
    if (hasExceptionalLane || !field.divide(slope, deltaY, deltaX, blocks)) {
      restartCount = handleExceptionalCases(lanes);
      if (!field.divide(slope, deltaY, deltaX, blocks)) {
        throw new IllegalStateException(
            "a denominator is zero after the exceptional cases were handled");
      }
    }
    field.square(deltaY, slope, blocks);
    field.combine(sumX, deltaY, -1, sumX, -1, x, blocks);
    field.combine(deltaX, x, g - 1, x, -g, sumX, blocks);
    field.multiply(deltaY, slope, deltaX, blocks);
    field.subtract(sumY, deltaY, y, blocks);
    for (int i = 0; i < restartCount; i++) {
      field.copyElement(sumX, x, restarts[i]);
      field.copyElement(sumY, y, restarts[i]);
    }
  }

  /** Doubles the first lanes, and clobbers the rest of the last block. */
  void doubleSums(int lanes) {
    int blocks = Batches.blocksFor(lanes);
    field.combine(x, sumX, 0, sumX, 0, sumX, blocks);
    field.square(deltaY, x, blocks);
    field.combine(deltaY, deltaY, 3 * g - 1, deltaY, 0, deltaY, blocks);
    field.combine(deltaX, sumY, 1, sumY, 0, sumY, blocks);
    for (int lane = hasExceptionalLane ? 0 : lanes; lane < blocks * LANES; lane++) {
      if (lane >= lanes || infinite[lane]) {
        field.copyElement(deltaX, one, lane);
      }
    }
    if (!field.divide(slope, deltaY, deltaX, blocks)) {
      // Every curve and twist has odd order.
      throw new IllegalStateException("a point with y = 0 is not on the curve");
    }
    field.square(deltaY, slope, blocks);
    field.combine(sumX, deltaY, -2, x, 0, x, blocks);
    field.combine(deltaX, x, g - 1, x, -g, sumX, blocks);
    field.multiply(deltaY, slope, deltaX, blocks);
    field.subtract(sumY, deltaY, sumY, blocks);
  }

  /** Sets the factor β of {@link #storeImages}. */
  void setBeta(Element value) {
    field.prime().put(beta, field.prime().representation().factor(value));
  }

  /** Like {@link #store} for the first lanes, with (β·x, y) in place of each sum (x, y). */
  void storeImages(int lanes, int[] slots, MemorySegment table, boolean[] finite) {
    int blocks = Batches.blocksFor(lanes);
    for (int k = 0; k < field.degree(); k++) {
      field.prime().scale(field.plane(x, k), field.plane(sumX, k), beta, blocks);
      field.prime().reduce(field.plane(x, k), blocks);
    }
    store(x, 0, lanes, slots, table, finite);
  }

  /** Writes the sum of each lane in a range to its slot, and records which slots are finite. */
  void store(int first, int end, int[] slots, MemorySegment table, boolean[] finite) {
    store(sumX, first, end, slots, table, finite);
  }

  private void store(
      int xBatch, int first, int end, int[] slots, MemorySegment table, boolean[] finite) {
    int firstBlock = first / LANES;
    int blocks = Batches.blocksFor(end) - firstBlock;
    for (int k = 0; k < field.degree(); k++) {
      transposer.pack(field.plane(xBatch, k), k, firstBlock, blocks);
      transposer.pack(field.plane(sumY, k), field.degree() + k, firstBlock, blocks);
    }
    for (int lane = first; lane < end; lane++) {
      transposer.offsets[lane] = (long) slots[lane] * pointBytes;
      finite[slots[lane]] = !infinite[lane];
    }
    transposer.scatter(table, first, end);
  }

  private void load(MemorySegment table, int outX, int outY, int lanes) {
    transposer.prefetch(table, lanes);
    transposer.gather(table, lanes);
    for (int k = 0; k < field.degree(); k++) {
      transposer.unpack(field.plane(outX, k), k, Batches.blocksFor(lanes));
      transposer.unpackSigned(field.plane(outY, k), field.degree() + k, Batches.blocksFor(lanes));
    }
  }

  /**
   * Gives equal points the tangent 3x²/2y, and every other exceptional lane the denominator 1.
   * Returns the number of lanes whose result is their entry in x and y.
   */
  private int handleExceptionalCases(int lanes) {
    int blocks = Batches.blocksFor(lanes);
    int restartCount = 0;
    boolean doubling = false;
    hasExceptionalLane = false;
    field.combine(slope, y, 1, sumY, 0, sumY, blocks);
    for (int lane = 0; lane < lanes; lane++) {
      if (skipped[lane] || infinite[lane]) {
        if (skipped[lane]) {
          field.copyElement(x, sumX, lane);
          field.copyElement(y, sumY, lane);
        }
        infinite[lane] &= skipped[lane];
        skipped[lane] = false;
        hasExceptionalLane |= infinite[lane];
        restarts[restartCount++] = lane;
        field.copyElement(deltaX, one, lane);
      } else if (field.isZero(deltaX, lane)) {
        hasExceptionalLane = true;
        infinite[lane] = field.isZero(slope, lane);
        doubling |= !infinite[lane];
        if (infinite[lane]) {
          field.copyElement(deltaX, one, lane);
        }
      }
    }
    if (doubling) {
      field.combine(x, x, 0, x, 0, x, blocks);
      field.square(slope, x, blocks);
      field.combine(slope, slope, 3 * g - 1, slope, 0, slope, blocks);
      // sumY is not read again, so it can hold 2y.
      field.combine(sumY, y, 1, y, 0, y, blocks);
      for (int lane = 0; lane < lanes; lane++) {
        if (field.isZero(deltaX, lane)) {
          field.copyElement(deltaY, slope, lane);
          field.copyElement(deltaX, sumY, lane);
        }
      }
    }
    return restartCount;
  }
}
