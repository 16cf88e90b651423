package grotto.backend.cpu.vector;

import static grotto.backend.cpu.field.Batches.LANES;

import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Vector;
import grotto.api.backend.VectorOps;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.backend.cpu.field.Arithmetic;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.field.LimbRepresentation;
import grotto.backend.cpu.host.HostScalars;
import grotto.backend.cpu.host.Workers;
import java.lang.foreign.MemorySegment;

/** Vector arithmetic on the host. */
public final class CpuVectorOps implements VectorOps {
  private static final int GRAIN = 32 * ScalarScratch.SIZE;

  /** Processes {@code count} scalars, starting at {@code index}. */
  private interface ChunkTask {
    void run(ScalarScratch scratch, long index, int count, int blocks);
  }

  private final Workers workers;
  private final KernelMode mode;
  private final PerCurvePool<ScalarScratch> scratchPool;
  private final PerCurvePool<RowEvaluator> evaluators;

  /** Runs on {@code workers}. */
  public CpuVectorOps(Workers workers, KernelMode mode) {
    this.workers = workers;
    this.mode = mode;
    this.scratchPool = new PerCurvePool<>(mode, ScalarScratch::new);
    this.evaluators = new PerCurvePool<>(mode, RowEvaluator::new);
  }

  @Override
  public DeviceMatrices load(Shape shape) {
    workers.ensureOpen();
    return new HostMatrices(shape);
  }

  @Override
  public void evaluate(
      DeviceMatrices matrices, MatrixId matrixId, DeviceWitness deviceWitness, Vector out) {
    if (!(matrices instanceof HostMatrices rows)) {
      throw new IllegalArgumentException(
          "matrices belong to another backend: " + matrices.getClass().getName());
    }
    Shape shape = rows.shape();
    Witness witness = deviceWitness.witness();
    if (witness.curve() != shape.curve() || witness.size() != shape.wireCount()) {
      throw new IllegalArgumentException(
          "witness has %d wires on %s, expected %d on %s"
              .formatted(witness.size(), witness.curve(), shape.wireCount(), shape.curve()));
    }
    if (out.size() < shape.rows()) {
      throw new IllegalArgumentException(
          "out has " + out.size() + " elements, expected at least " + shape.rows());
    }
    MemorySegment target = HostScalars.bytes(out, shape.curve());
    var wires = new RowEvaluator.Wires(witness);
    workers.forRanges(
        out.size(),
        GRAIN,
        (from, to) ->
            evaluators.withInstance(
                shape.curve(),
                evaluator -> evaluator.evaluate(rows, matrixId, wires, from, to, target)));
  }

  @Override
  public void multiply(Vector out, Vector a, Vector b) {
    MemorySegment left = operand(out, a);
    MemorySegment right = operand(out, b);
    MemorySegment target = operand(out, out);
    LimbRepresentation representation = representation(out.curve());
    forEachChunk(
        out,
        representation.factor(representation.montgomery()),
        new double[representation.blockSize()],
        (scratch, index, count, blocks) -> {
          scratch.load(scratch.first, left, index, count);
          scratch.load(scratch.second, right, index, count);
          scratch.batches.scale(scratch.first, scratch.first, scratch.firstFactor, blocks);
          scratch.batches.multiply(scratch.first, scratch.first, scratch.second, blocks);
          scratch.store(target, index, scratch.first, count);
        });
  }

  @Override
  public void combine(Vector out, Element x, Vector a, Element y, Vector b) {
    MemorySegment left = operand(out, a);
    MemorySegment right = operand(out, b);
    MemorySegment target = operand(out, out);
    LimbRepresentation representation = representation(out.curve());
    forEachChunk(
        out,
        representation.factor(x),
        representation.factor(y),
        (scratch, index, count, blocks) -> {
          scratch.load(scratch.first, left, index, count);
          scratch.load(scratch.second, right, index, count);
          scratch.batches.scale(scratch.first, scratch.first, scratch.firstFactor, blocks);
          scratch.batches.scale(scratch.second, scratch.second, scratch.secondFactor, blocks);
          scratch.batches.combine(
              scratch.first, scratch.first, 1, scratch.second, 0, scratch.second, blocks);
          scratch.store(target, index, scratch.first, count);
        });
  }

  @Override
  public void powers(Vector out, Element first, Element ratio) {
    MemorySegment target = operand(out, out);
    Element plainFirst = first.multiply(representation(out.curve()).inverseMontgomery());
    forPowers(
        out,
        plainFirst,
        ratio,
        (scratch, index, count, _) -> scratch.store(target, index, scratch.first, count));
  }

  /** Multiplies out[i] by ratio^i. */
  void multiplyByPowers(Vector out, Element ratio) {
    MemorySegment target = operand(out, out);
    forPowers(
        out,
        ratio.field().one(),
        ratio,
        (scratch, index, count, blocks) -> {
          scratch.load(scratch.second, target, index, count);
          scratch.batches.multiply(scratch.second, scratch.second, scratch.first, blocks);
          scratch.store(target, index, scratch.second, count);
        });
  }

  /** Runs work with first·ratio^i, in Montgomery form, in the scratch's first batch. */
  private void forPowers(Vector out, Element first, Element ratio, ChunkTask work) {
    LimbRepresentation representation = representation(out.curve());
    double[] lanePowers = representation.factors(lane -> first.multiply(ratio.pow(lane)));
    forEachChunk(
        out,
        representation.factor(ratio.pow(LANES)),
        lanePowers,
        (scratch, index, count, blocks) -> {
          Batches batches = scratch.batches;
          if (index % GRAIN == 0) {
            batches.put(scratch.first, representation.factor(ratio.pow(index)));
            batches.multiply(scratch.first, scratch.first, scratch.secondFactor, 1);
            batches.fillGeometricProgression(
                scratch.first, scratch.firstFactor, ScalarScratch.BLOCKS);
          } else {
            batches.scale(scratch.first, scratch.first, scratch.firstFactor, blocks);
          }
          work.run(scratch, index, count, blocks);
        });
  }

  private void forEachChunk(
      Vector out, double[] firstFactor, double[] secondFactor, ChunkTask work) {
    workers.forRanges(
        out.size(),
        GRAIN,
        (from, to) ->
            scratchPool.withInstance(
                out.curve(),
                scratch -> {
                  scratch.batches.put(scratch.firstFactor, firstFactor);
                  scratch.batches.put(scratch.secondFactor, secondFactor);
                  for (long index = from; index < to; index += ScalarScratch.SIZE) {
                    int count = (int) Math.min(ScalarScratch.SIZE, to - index);
                    work.run(scratch, index, count, Batches.blocksFor(count));
                  }
                }));
  }

  private LimbRepresentation representation(Curve curve) {
    return Arithmetic.of(curve.fr(), mode).representation();
  }

  private static MemorySegment operand(Vector out, Vector operand) {
    if (operand.size() != out.size()) {
      throw new IllegalArgumentException(
          "operand has " + operand.size() + " elements, expected " + out.size());
    }
    return HostScalars.bytes(operand, out.curve());
  }
}
