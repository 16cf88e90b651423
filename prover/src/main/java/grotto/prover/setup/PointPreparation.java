package grotto.prover.setup;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import grotto.api.backend.Device;
import grotto.api.backend.PointVectorOps;
import grotto.api.backend.Vector;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.MatrixId;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.key.Domain;
import grotto.prover.key.QuotientStrategy;
import grotto.prover.key.RowOffsets;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.function.DoubleConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Computes a prepared key's points from those of a plain key. With G the monomial basis τ^k·Z(τ)/δ,
 * and a⁰ the offsets of matrix A (B is symmetric):
 *
 * <pre>
 * P = inverse NTT(G) / n                            the new H
 * W = inverse NTT(k·G) / n
 * V = (Θa⁰)∘P + inverse NTT(k·NTT(a⁰∘P))
 * L + Bᵀ·V - Cᵀ·W                                   the new L
 * </pre>
 */
final class PointPreparation {
  private static final int MAX_CHUNK_SIZE = 1 << 22;

  private final ProvingKey key;
  private final @Nullable MatrixId offsetMatrix;
  private final Device device;
  private final PointVectorOps points;
  private final PointArray scratch;
  private final Domain domain;
  private final PrimeField fr;
  private final int chunkSize;
  private final StepProgress progress;

  /** Takes {@code scratch} of the domain's size, filled with infinity. */
  PointPreparation(
      ProvingKey key,
      @Nullable MatrixId offsetMatrix,
      Device device,
      PointArray scratch,
      DoubleConsumer listener) {
    this.key = key;
    this.offsetMatrix = offsetMatrix;
    this.device = device;
    this.scratch = scratch;
    points = device.pointVectors();
    domain = key.domain();
    fr = key.curve().fr();
    chunkSize = (int) Math.min(MAX_CHUNK_SIZE, domain.size());
    int transformCount = (isMonomial() ? 2 : 3) + (offsetMatrix == null ? 0 : 2);
    int scalingCount = offsetMatrix == null ? 2 : 5;
    progress = new StepProgress(transformCount * transformCost() + scalingCount, listener);
  }

  /** Sets {@code h} to P, and adds the new L to {@code l}, which is filled with infinity. */
  void compute(PointArray h, PointArray l) {
    Element inverseRoot = domain.root().inverse();
    Element inverseSize = fr.of(domain.size()).inverse();
    PointArray auxiliary = l.slice(key.shape().inputCount(), key.sections().l().points().size());
    points.add(auxiliary, auxiliary, key.sections().l().points());

    // A transform is unscaled, so G takes both factors 1/n once.
    loadMonomialBasis(inverseSize.square());
    transform(h, scratch, inverseRoot);
    scaleByIndex(fr.one().negate());
    transform(scratch, scratch, inverseRoot);
    points.addTransposedProduct(l, key.shape(), MatrixId.C, scratch);

    if (offsetMatrix != null) {
      try (Vector offsets = device.allocate(key.curve(), domain.size())) {
        OffsetVector.fill(device, key.shape(), offsetMatrix, offsets);
        scale(scratch, h, (scalars, first) -> offsets.read(first, scalars));
        transform(scratch, scratch, domain.root());
        scaleByIndex(inverseSize);
        transform(scratch, scratch, inverseRoot);
        device.ntt().differentiate(offsets, domain.root());
        addScaled(scratch, h, offsets);
      }
      points.addTransposedProduct(l, key.shape(), RowOffsets.oppositeOf(offsetMatrix), scratch);
    }
  }

  private boolean isMonomial() {
    return key.plan().strategy() == QuotientStrategy.MONOMIAL;
  }

  /** Sets the scratch array to factor·G. From an odd coset, G[k] = -2·g^k·NTT(H)[k]. */
  private void loadMonomialBasis(Element factor) {
    PointArray h = key.sections().h().points();
    if (isMonomial()) {
      scaleByPowers(h, factor, fr.one());
    } else {
      transform(scratch, h, domain.root());
      scaleByPowers(scratch, factor.twice().negate(), domain.oddRoot());
    }
  }

  /** Sets scratch[k] = factor·ratio^k·source[k]. */
  private void scaleByPowers(PointArray source, Element factor, Element ratio) {
    try (Vector powers = device.allocate(key.curve(), chunkSize)) {
      scale(
          scratch,
          source,
          (scalars, first) -> {
            device.vectors().powers(powers, factor.multiply(ratio.pow(first)), ratio);
            powers.read(0, scalars);
          });
    }
  }

  /** Multiplies scratch[k] by factor·k. */
  private void scaleByIndex(Element factor) {
    var littleEndian = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    try (Vector indices = device.allocate(key.curve(), chunkSize)) {
      scale(
          scratch,
          scratch,
          (scalars, first) -> {
            scalars.fill((byte) 0);
            for (long i = 0; i < chunkSize; i++) {
              scalars.set(littleEndian, i * SCALAR_BYTES, first + i);
            }
            indices.write(0, scalars);
            device.vectors().combine(indices, factor, indices, fr.zero(), indices);
            indices.read(0, scalars);
          });
    }
  }

  /** Scales a chunk at a time; {@code scalarSource} fills the scalars from a first index. */
  private void scale(
      PointArray out, PointArray source, ObjLongConsumer<MemorySegment> scalarSource) {
    forEachChunk(
        source.size(),
        (scalars, first) -> {
          long count = scalars.byteSize() / SCALAR_BYTES;
          scalarSource.accept(scalars, first);
          points.scale(out.slice(first, count), source.slice(first, count), scalars);
        });
  }

  /** Adds scalars∘source to {@code out}. */
  private void addScaled(PointArray out, PointArray source, Vector scalarVector) {
    try (Arena arena = Arena.ofShared()) {
      PointArray products = PointArray.allocate(out.group(), out.layout(), chunkSize, arena);
      forEachChunk(
          source.size(),
          (scalars, first) -> {
            scalarVector.read(first, scalars);
            points.scale(products, source.slice(first, chunkSize), scalars);
            points.add(out.slice(first, chunkSize), out.slice(first, chunkSize), products);
          });
    }
  }

  /** Passes each chunk's first index and a buffer for its scalars. */
  private void forEachChunk(long size, ObjLongConsumer<MemorySegment> body) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment buffer = arena.allocate((long) chunkSize * SCALAR_BYTES, Long.BYTES);
      for (long start = 0; start < size; start += chunkSize) {
        long first = start;
        MemorySegment scalars = buffer.asSlice(0, Math.min(chunkSize, size - first) * SCALAR_BYTES);
        progress.runStep((double) chunkSize / domain.size(), () -> body.accept(scalars, first));
      }
    }
  }

  private void transform(PointArray out, PointArray source, Element root) {
    progress.runStep(transformCost(), () -> points.transform(out, source, root));
  }

  /** Returns the scalar multiplications of a transform, per point. */
  private double transformCost() {
    return Long.numberOfTrailingZeros(domain.size()) / 2.0;
  }
}
