package grotto.backend.cpu.msm;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.backend.cpu.field.BatchField.CAPACITY;
import static grotto.backend.cpu.msm.Preconditions.require;

import grotto.api.backend.PointVectorOps;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.backend.cpu.host.ObjectPool;
import grotto.backend.cpu.host.Workers;
import grotto.backend.cpu.vector.CpuNtt;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;

/** Point vectors on the host. Each task decodes, computes and encodes one batch of points. */
final class CpuPointVectorOps implements PointVectorOps {
  /** Smaller batches would spend most of their time in inversions. */
  private static final int MIN_BATCH_SIZE = CAPACITY / 8;

  /** Processes the {@code count} indices from {@code first} on. */
  private interface BatchTask {
    void run(PointVectorScratch scratch, long first, int count);
  }

  private final Workers workers;
  private final ObjectPool<MsmScratch> scratchPool;

  CpuPointVectorOps(Workers workers, ObjectPool<MsmScratch> scratchPool) {
    this.workers = workers;
    this.scratchPool = scratchPool;
  }

  @Override
  public void scale(PointArray out, PointArray points, MemorySegment scalars) {
    requireCompatible(out, points);
    long scalarBytes = points.size() * SCALAR_BYTES;
    require(
        scalars.byteSize() == scalarBytes,
        "scalars has %s bytes, expected %s",
        scalars.byteSize(),
        scalarBytes);
    forEachBatch(
        out.group(),
        out.size(),
        (scratch, first, count) -> {
          IntToLongFunction indices = i -> first + i;
          PointBuffer products = scratch.scale(points, indices, scalars, first, count);
          scratch.store(products, 0, count, out, indices);
        });
  }

  @Override
  public void add(PointArray out, PointArray a, PointArray b) {
    requireCompatible(out, a);
    requireCompatible(out, b);
    forEachBatch(
        out.group(),
        out.size(),
        (scratch, first, count) -> {
          IntToLongFunction indices = i -> first + i;
          PointBuffer operands = scratch.reserveOperands(count);
          scratch.load(a, indices, count, operands, 0);
          scratch.load(b, indices, count, operands, count);
          scratch.store(scratch.addPairs(count, false), 0, count, out, indices);
        });
  }

  /** Radix 2, one pass over memory for each stage: the scalar multiplications dominate. */
  @Override
  public void transform(PointArray out, PointArray points, Element root) {
    requireCompatible(out, points);
    int log = CpuNtt.requireRootOfUnity(out.group().curve(), root, out.size());
    if (log == 0) {
      forEachBatch(
          out.group(),
          1,
          (scratch, _, _) -> {
            PointBuffer point = scratch.reserveOperands(1);
            scratch.load(points, i -> i, 1, point, 0);
            scratch.store(point, 0, 1, out, i -> i);
          });
      return;
    }
    PointNtt ntt = new PointNtt(root, log);
    for (int stage = 0; stage < log; stage++) {
      PointArray source = stage == 0 ? points : out;
      int logHalf = log - 1 - stage;
      forEachBatch(
          out.group(),
          out.size() / 2,
          (scratch, first, count) ->
              ntt.computeButterflies(scratch, out, source, logHalf, first, count));
    }
    workers.forRanges(out.size(), 16 * CAPACITY, (from, to) -> ntt.reverseBits(out, from, to));
  }

  @Override
  public void addTransposedProduct(
      PointArray out, Shape shape, MatrixId matrix, PointArray rowPoints) {
    Group group = out.group();
    require(
        rowPoints.group() == group, "rowPoints is in %s, expected %s", rowPoints.group(), group);
    require(
        shape.curve() == group.curve(),
        "shape is on %s, expected %s",
        shape.curve(),
        group.curve());
    require(
        out.size() == shape.wireCount(),
        "out has %s points, expected %s",
        out.size(),
        shape.wireCount());
    require(
        rowPoints.size() >= shape.rows(),
        "rowPoints has %s points, expected at least %s",
        rowPoints.size(),
        shape.rows());
    new TransposedProduct(workers, scratchPool, out, shape, rowPoints).add(matrix);
  }

  /** Batches have a power of two of indices, except for the last. */
  private void forEachBatch(Group group, long size, BatchTask task) {
    long perThread = Long.highestOneBit(size / workers.threads());
    workers.forRanges(
        size,
        Math.clamp(perThread, MIN_BATCH_SIZE, CAPACITY),
        (from, to) ->
            scratchPool.withInstance(
                scratch -> task.run(scratch.pointVectors(group), from, (int) (to - from))));
  }

  private static void requireCompatible(PointArray out, PointArray operand) {
    require(
        operand.group() == out.group(),
        "operand is in %s, expected %s",
        operand.group(),
        out.group());
    require(
        operand.size() == out.size(),
        "operand has %s points, expected %s",
        operand.size(),
        out.size());
  }
}
