package grotto.backend.gpu.points;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.PointVectorOps;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.PointCodec;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.source.KernelFile;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Point-vector operations on a device. They stream their operands from the host in chunks. */
public final class GpuPointVectorOps implements PointVectorOps {
  private static final long MAX_ADDITION_CHUNK_BYTES = 1L << 28;

  private final Gpu gpu;
  private final PointCodec codec;

  /** Creates the point-vector capability of {@code gpu}. */
  public GpuPointVectorOps(Gpu gpu) {
    this.gpu = gpu;
    this.codec = new PointCodec(gpu);
  }

  @Override
  public void scale(PointArray out, PointArray points, MemorySegment scalars) {
    requireMatching("points", points, out);
    checkArgument(
        scalars.byteSize() == out.size() * SCALAR_BYTES,
        "scalars has %s bytes, expected %s",
        scalars.byteSize(),
        out.size() * SCALAR_BYTES);
    compileAsync(out.group());
    ScalarMultiplier multiplier = ScalarMultiplier.plan(gpu, out.group(), out.size(), 1);
    long chunkSize = multiplier.capacity();
    try (EvictableBuffers chunk =
            EvictableBuffers.createWorking(gpu, chunkSize * out.group().pointBytes());
        EvictableBuffers.Pin pin = chunk.pin()) {
      Buffer buffer = pin.get(0);
      for (long first = 0; first < out.size(); first += chunkSize) {
        long count = Math.min(chunkSize, out.size() - first);
        codec.upload(points, first, count, buffer, 0);
        try (CommandScope scope = gpu.openScope(multiplier.scratch())) {
          MemorySegment chunkScalars = scalars.asSlice(first * SCALAR_BYTES, count * SCALAR_BYTES);
          multiplier.scale(scope, PointView.from(buffer, 0), null, chunkScalars, buffer, 0);
          codec.download(scope, buffer, 0, out.slice(first, count));
        }
      }
    }
  }

  @Override
  public void add(PointArray out, PointArray a, PointArray b) {
    requireMatching("a", a, out);
    requireMatching("b", b, out);
    int stride = out.group().pointBytes();
    long maxBytes = Math.min(MemoryBudget.maxWorkingBytes(gpu) / 2, MAX_ADDITION_CHUNK_BYTES);
    long chunkSize = Math.max(1, Math.min(out.size(), maxBytes / stride));
    Scratch scratch = new Scratch();
    BatchAffine affine = new BatchAffine(gpu, out.group(), scratch, chunkSize);
    try (EvictableBuffers chunks = EvictableBuffers.createWorking(gpu, 2 * chunkSize * stride);
        EvictableBuffers.Pin pin = chunks.pin()) {
      Buffer buffer = pin.get(0);
      PointView sums = PointView.from(buffer, 0);
      for (long first = 0; first < out.size(); first += chunkSize) {
        long count = Math.min(chunkSize, out.size() - first);
        codec.upload(a, first, count, buffer, 0);
        codec.upload(b, first, count, buffer, count);
        try (CommandScope scope = gpu.openScope(scratch)) {
          affine.add(scope, sums, PointView.from(buffer, count), sums, count);
          codec.download(scope, buffer, 0, out.slice(first, count));
        }
      }
    }
  }

  @Override
  public void transform(PointArray out, PointArray points, Element root) {
    requireMatching("points", points, out);
    long size = out.size();
    checkArgument(Long.bitCount(size) == 1, "size must be a power of two: %s", size);
    Element one = out.group().curve().fr().one();
    checkArgument(
        root.field() == one.field()
            && (size == 1 ? root.equals(one) : root.pow(size / 2).equals(one.negate())),
        "root must be a scalar of order %s: %s",
        size,
        root);
    compileAsync(out.group());
    PointTransform.run(gpu, out, points, root);
  }

  @Override
  public void addTransposedProduct(
      PointArray out, Shape shape, MatrixId matrix, PointArray rowPoints) {
    checkArgument(
        rowPoints.group() == out.group() && shape.curve() == out.group().curve(),
        "out is in %s, but rowPoints is in %s and shape is on %s",
        out.group(),
        rowPoints.group(),
        shape.curve());
    checkArgument(
        out.size() == shape.wireCount(),
        "out has %s points, expected %s",
        out.size(),
        shape.wireCount());
    checkArgument(
        rowPoints.size() >= shape.rows(),
        "rowPoints has %s points, expected at least %s",
        rowPoints.size(),
        shape.rows());
    compileAsync(out.group());
    new TransposedProduct(gpu, out, shape, rowPoints.slice(0, shape.rows())).run(matrix);
  }

  private void compileAsync(Group group) {
    if (!gpu.isOnHost()) {
      for (KernelFile file :
          List.of(KernelFile.CODEC, KernelFile.BATCH_AFFINE, KernelFile.SCALAR_MULTIPLY)) {
        gpu.kernels(file, group.field()).compileAsync();
      }
      gpu.kernels(KernelFile.RECODE, group.curve().fr()).compileAsync();
    }
  }

  private static void requireMatching(String name, PointArray operand, PointArray out) {
    checkArgument(
        operand.group() == out.group() && operand.size() == out.size(),
        "%s has %s points in %s, expected %s in %s",
        name,
        operand.size(),
        operand.group(),
        out.size(),
        out.group());
  }
}
