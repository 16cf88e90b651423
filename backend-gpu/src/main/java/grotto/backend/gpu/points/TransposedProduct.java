package grotto.backend.gpu.points;

import grotto.api.Checkpoint;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.PointCodec;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.runtime.Scratch.Slot;
import grotto.backend.gpu.source.KernelFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds the product of a transposed matrix and a vector of points to another, one {@link TermBatch}
 * at a time. The host sorts the terms and gathers the operands, so only a batch is on the device.
 */
final class TransposedProduct {
  private static final int MAX_BATCH_TERMS = 1 << 21;

  /** An upper bound on the heap that building a batch takes, per term. */
  private static final int HEAP_BYTES_PER_TERM = 64;

  private static final int POINTS_PER_COPY_TASK = 1 << 14;

  private final Gpu gpu;
  private final PointCodec codec;
  private final Group group;
  private final Shape shape;
  private final PointArray out;
  private final PointArray rowPoints;
  private final int capacity;

  private final Scratch sumScratch = new Scratch();
  private final BatchAffine affine;
  private final Slot references;
  private final Slot offsets;
  private final Slot jacobians;

  TransposedProduct(Gpu gpu, PointArray out, Shape shape, PointArray rowPoints) {
    this.gpu = gpu;
    this.codec = new PointCodec(gpu);
    this.group = out.group();
    this.shape = shape;
    this.out = out;
    this.rowPoints = rowPoints;
    // The working buffers and the scratch each take less than four points per term.
    long maxBytes = Math.min(MemoryBudget.maxWorkingBytes(gpu), MemoryBudget.maxScratchBytes(gpu));
    long usefulCapacity = Math.max(1 << 10, 4 * Math.max(out.size(), rowPoints.size()));
    capacity =
        Math.clamp(Math.min(usefulCapacity, maxBytes / 4 / group.pointBytes()), 1, MAX_BATCH_TERMS);
    affine = new BatchAffine(gpu, group, sumScratch, capacity);
    references = sumScratch.reserveWords(capacity);
    offsets = sumScratch.reserveWords(capacity + 1L);
    jacobians = sumScratch.reserveBytes(3L * capacity * group.pointBytes() / 2);
  }

  void run(MatrixId id) {
    List<List<MatrixSlice>> batches = MatrixSlice.partition(shape, id, capacity);
    List<MemorySegment> matrixMemory = new ArrayList<>();
    for (Block block : shape.blocks()) {
      matrixMemory.addAll(List.of(block.matrix(id).rowStarts(), block.matrix(id).terms()));
    }
    long batchHeapBytes = (long) capacity * HEAP_BYTES_PER_TERM;
    int concurrency =
        Math.clamp(
            Runtime.getRuntime().maxMemory() / 4 / batchHeapBytes, 1, Parallel.threadCount());
    long batchBytes = (long) capacity * group.pointBytes();
    long pointBytes = TermBatch.maxPointCount(capacity) * group.pointBytes();
    try (Arena arena = Arena.ofShared();
        EvictableBuffers points = EvictableBuffers.createWorking(gpu, pointBytes);
        EvictableBuffers totals = EvictableBuffers.createWorking(gpu, batchBytes);
        EvictableBuffers.Pin pointsPin = points.pin();
        EvictableBuffers.Pin totalsPin = totals.pin()) {
      validate(rowPoints, pointsPin.get(0));
      validate(out, pointsPin.get(0));
      BatchRunner runner =
          new BatchRunner(arena.allocate(batchBytes), pointsPin.get(0), totalsPin.get(0));
      for (int first = 0; first < batches.size(); first += concurrency) {
        List<List<MatrixSlice>> next =
            batches.subList(first, Math.min(batches.size(), first + concurrency));
        TermBatch[] sorted = new TermBatch[next.size()];
        HostLoops.forRanges(
            matrixMemory,
            sorted.length,
            1,
            (index, _) -> sorted[(int) index] = new TermBatch(next.get((int) index)));
        for (TermBatch batch : sorted) {
          runner.run(batch);
        }
      }
    }
  }

  /** Batches hold gathered points, whose indices in an exception would be meaningless. */
  private void validate(PointArray points, Buffer buffer) {
    for (long first = 0; first < points.size(); first += capacity) {
      codec.upload(points, first, Math.min(capacity, points.size() - first), buffer, 0);
    }
  }

  /** Runs batches on allocated buffers. */
  private final class BatchRunner {
    private final MemorySegment gathered;
    private final Buffer points;
    private final Buffer totals;
    private final ScalarMultiplier multiplier = ScalarMultiplier.plan(gpu, group, capacity, 1);

    BatchRunner(MemorySegment gathered, Buffer points, Buffer totals) {
      this.gathered = gathered;
      this.points = points;
      this.totals = totals;
    }

    void run(TermBatch batch) {
      uploadRows(batch);
      scaleRows(batch);
      PointArray wirePoints = new PointArray(group, out.layout(), gathered);
      wirePoints = wirePoints.slice(0, batch.wires.length);
      copyWires(batch.wires, true);
      codec.upload(wirePoints, 0, wirePoints.size(), totals, 0);
      try (CommandScope scope = gpu.openScope(sumScratch)) {
        long resultIndex = (long) batch.rowCount + batch.scaledRows.length;
        for (TermBatch.Level level : batch.levels.subList(0, batch.levels.size() - 1)) {
          sumSegments(scope, level, resultIndex);
          resultIndex += level.segmentCount();
        }
        // The operands are no longer needed, so the last level overwrites them.
        sumSegments(scope, batch.levels.getLast(), 0);
        PointView total = PointView.from(totals, 0);
        affine.add(scope, total, PointView.from(points, 0), total, wirePoints.size());
        codec.download(scope, totals, 0, wirePoints);
      }
      copyWires(batch.wires, false);
    }

    private void uploadRows(TermBatch batch) {
      PointArray rows = new PointArray(group, rowPoints.layout(), gathered);
      HostLoops.forRanges(
          List.of(rowPoints.bytes()),
          batch.slices.size(),
          Math.max(1, (long) batch.slices.size() * POINTS_PER_COPY_TASK / batch.rowCount),
          (from, to) -> {
            for (MatrixSlice slice : batch.slices.subList((int) from, (int) to)) {
              long firstRow = slice.instance().firstRow() + slice.firstRow();
              rows.slice(slice.rowOffset(), slice.rowCount())
                  .bytes()
                  .copyFrom(rowPoints.slice(firstRow, slice.rowCount()).bytes());
            }
          });
      codec.upload(rows, 0, batch.rowCount, points, 0);
    }

    private void scaleRows(TermBatch batch) {
      int chunkSize = (int) multiplier.capacity();
      for (int first = 0; first < batch.scaledRows.length; first += chunkSize) {
        Checkpoint.pass();
        int count = Math.min(chunkSize, batch.scaledRows.length - first);
        MemorySegment coefficients = batch.gatherCoefficients(shape, first, count);
        MemorySegment rows =
            MemorySegment.ofArray(batch.scaledRows)
                .asSlice((long) first * Integer.BYTES, (long) count * Integer.BYTES);
        try (CommandScope scope = gpu.openScope(multiplier.scratch())) {
          Buffer indices = scope.buffer(multiplier.points());
          scope.write(indices, 0, rows);
          multiplier.scale(
              scope,
              PointView.from(points, 0),
              indices,
              coefficients,
              points,
              (long) batch.rowCount + first);
        }
      }
    }

    private void sumSegments(CommandScope scope, TermBatch.Level level, long resultIndex) {
      int count = level.segmentCount();
      scope.write(scope.buffer(references), 0, MemorySegment.ofArray(level.references()));
      scope.write(scope.buffer(offsets), 0, MemorySegment.ofArray(level.offsets()));
      scope.launch(
          gpu.kernels(KernelFile.SCALAR_MULTIPLY, group.field()),
          "sum_segments",
          count,
          points,
          references,
          offsets,
          count,
          jacobians);
      affine.normalize(scope, jacobians, points, resultIndex, count);
    }

    /** Gathers the points of {@code wires} from {@code out}, or scatters them back. */
    private void copyWires(int[] wires, boolean gather) {
      long stride = group.pointBytes();
      HostLoops.forRanges(
          List.of(out.bytes()),
          wires.length,
          POINTS_PER_COPY_TASK,
          (from, to) -> {
            for (int i = (int) from; i < to; i++) {
              if (gather) {
                MemorySegment.copy(out.bytes(), wires[i] * stride, gathered, i * stride, stride);
              } else {
                MemorySegment.copy(gathered, i * stride, out.bytes(), wires[i] * stride, stride);
              }
            }
          });
    }
  }
}
