package grotto.backend.cpu.vector;

import grotto.api.backend.Ntt;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.field.LimbRepresentation;
import grotto.backend.cpu.field.Twiddles;
import grotto.backend.cpu.field.Twiddles.Transform;
import grotto.backend.cpu.host.HostScalars;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import grotto.backend.cpu.vector.Multipliers.ByColumn;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Transforms on the host, in place, as a few {@link Pass}es. */
public final class CpuNtt implements Ntt {
  private static final int TASK_SCALARS = 1 << 12;
  private static final int TASK_SQUARES = 32;
  private static final int MAX_TABLES = 32;

  /** Shorter vectors cannot fill a block with columns in each of two passes. */
  private static final int MIN_LOG_FOR_TWO = 6;

  /** The position of a pass in a transform of 2^log scalars. */
  private record Level(Curve curve, int log, int logDone, int logRows) {
    int logStride() {
      return log - logDone - logRows;
    }
  }

  private final Workers workers;
  private final CpuVectorOps vectors;
  private final KernelMode mode;
  private final PerCurvePool<Tile> tiles;
  private final ObjectPool<BitReversal> reversals = new ObjectPool<>(BitReversal::new);

  /** A {@link Transform} as the key would take 10 ms to link its methods. */
  private final Map<List<Object>, Twiddles> tables = new ConcurrentHashMap<>();

  /** Runs on {@code workers}. */
  public CpuNtt(Workers workers, CpuVectorOps vectors, KernelMode mode) {
    this.workers = workers;
    this.vectors = vectors;
    this.mode = mode;
    this.tiles = new PerCurvePool<>(mode, Tile::new);
  }

  @Override
  public void evaluate(Vector vector, Element root, Element shift) {
    transform(vector, root, shift, root.field().one());
  }

  @Override
  public void interpolate(Vector vector, Element root, Element shift) {
    Element one = root.field().one();
    Element inverseShift = shift.inverse();
    transform(vector, root.inverse(), one, inverseSize(vector));
    if (!shift.equals(one)) {
      vectors.multiplyByPowers(vector, inverseShift);
    }
  }

  @Override
  public void extend(Vector vector, Element root, Element shift) {
    splitAndMerge(vector, root, shift, false);
  }

  @Override
  public void differentiate(Vector vector, Element root) {
    splitAndMerge(vector, root, root.field().one(), true);
  }

  /** Splits with the inverse root and merges with the root; the two innermost passes are fused. */
  private void splitAndMerge(
      Vector vector, Element root, Element shift, boolean multipliesByIndex) {
    Element one = root.field().one();
    Element inverse = root.inverse();
    List<Level> levels = levels(vector, root);
    Level last = levels.removeLast();
    for (Level level : levels) {
      run(vector, level, split(level, inverse, one, one), null, false);
    }
    // An index is not in Montgomery form, so its product divides by R.
    Element radix = Arithmetic.of(vector.curve().fr(), mode).representation().montgomery();
    Element scale = inverseSize(vector).multiply(multipliesByIndex ? radix : one);
    run(
        vector,
        last,
        split(last, inverse, one, scale),
        merge(last, root, shift),
        multipliesByIndex);
    for (Level level : levels.reversed()) {
      run(vector, level, null, merge(level, root, one), false);
    }
  }

  private void transform(Vector vector, Element root, Element shift, Element scale) {
    List<Level> levels = levels(vector, root);
    for (Level level : levels) {
      Element factor = level.logStride() == 0 ? scale : root.field().one();
      run(vector, level, split(level, root, shift, factor), null, false);
    }
    MemorySegment bytes = HostScalars.bytes(vector, vector.curve());
    int log = levels.getFirst().log();
    workers.forRanges(
        BitReversal.squareCount(log),
        TASK_SQUARES,
        (from, to) ->
            reversals.withInstance(
                reversal -> {
                  for (long square = from; square < to; square++) {
                    reversal.swap(bytes, log, square);
                  }
                }));
  }

  private static Element inverseSize(Vector vector) {
    return vector.curve().fr().of(Math.max(1, vector.size())).inverse();
  }

  /**
   * Returns log2 of {@code size}.
   *
   * @throws IllegalArgumentException unless it is a power of two and the order of {@code root}
   */
  public static int requireRootOfUnity(Curve curve, Element root, long size) {
    Element one = curve.fr().one();
    if (Long.bitCount(size) != 1) {
      throw new IllegalArgumentException("size must be a power of two: " + size);
    }
    if (size == 1 ? !root.equals(one) : !root.pow(size / 2).equals(one.negate())) {
      throw new IllegalArgumentException("root must have order " + size + ": " + root);
    }
    return Long.numberOfTrailingZeros(size);
  }

  private static List<Level> levels(Vector vector, Element root) {
    int log = requireRootOfUnity(vector.curve(), root, vector.size());
    int passes = log < MIN_LOG_FOR_TWO ? 1 : Math.max(2, Math.ceilDiv(log, Tile.MAX_LOG_ROWS));
    List<Level> levels = new ArrayList<>();
    for (int done = 0; passes > 0; passes--, done += levels.getLast().logRows()) {
      levels.add(new Level(vector.curve(), log, done, Math.ceilDiv(log - done, passes)));
    }
    return levels;
  }

  private Pass.Step split(Level level, Element root, Element shift, Element scale) {
    Twiddles twiddles = twiddles(level, root, shift.pow(1L << level.logStride()), false);
    return new Pass.Step(twiddles, multipliers(level, root, scale, root.field().one()));
  }

  /** The innermost pass applies the whole shift: some by its twiddles, the rest by column. */
  private Pass.Step merge(Level level, Element root, Element shift) {
    Twiddles twiddles = twiddles(level, root, shift.pow(1L << level.logDone()), true);
    return new Pass.Step(twiddles, multipliers(level, root, root.field().one(), shift));
  }

  private @Nullable Multipliers multipliers(
      Level level, Element root, Element scale, Element shift) {
    Element one = root.field().one();
    if (level.logDone() == 0 && scale.equals(one)) {
      return null;
    }
    LimbRepresentation representation = Arithmetic.of(level.curve().fr(), mode).representation();
    int logStride = level.logStride();
    return new Multipliers(
        new ByColumn(representation, scale, shift, level.logDone(), logStride),
        new ByColumn(representation, one, root.pow(1L << logStride), level.logDone(), logStride));
  }

  private Twiddles twiddles(Level level, Element root, Element shift, boolean merges) {
    if (tables.size() > MAX_TABLES) {
      tables.clear();
    }
    Element columnRoot = root.pow(1L << (level.log() - level.logRows()));
    var transform = new Transform(columnRoot, shift, level.logRows(), merges);
    return tables.computeIfAbsent(
        List.of(columnRoot, shift, level.logRows(), merges),
        _ -> new Twiddles(Arithmetic.of(level.curve().fr(), mode), transform));
  }

  private void run(
      Vector vector,
      Level level,
      Pass.@Nullable Step split,
      Pass.@Nullable Step merge,
      boolean multipliesByIndex) {
    MemorySegment bytes = HostScalars.bytes(vector, vector.curve());
    Pass pass =
        new Pass(level.log(), level.logRows(), level.logStride(), split, merge, multipliesByIndex);
    workers.forRanges(
        pass.tileCount(),
        Math.max(1, (TASK_SCALARS >> level.logRows()) / Batches.LANES),
        (from, to) ->
            tiles.withInstance(
                vector.curve(),
                tile -> {
                  for (long index = from; index < to; index++) {
                    tile.transform(bytes, pass, index);
                  }
                }));
  }
}
