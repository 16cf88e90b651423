package grotto.backend.gpu.vector;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.backend.gpu.source.Arguments.encodeCanonical;
import static grotto.backend.gpu.source.Arguments.encodeMontgomery;

import grotto.api.Checkpoint;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Vector;
import grotto.api.backend.VectorOps;
import grotto.api.field.Element;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.GpuHandle;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.source.KernelFile;
import grotto.backend.gpu.witness.GpuWitness;
import java.util.List;
import java.util.stream.Stream;

/** Scalar vector operations on a device. */
public final class GpuVectorOps implements VectorOps {
  private final Gpu gpu;

  /** Creates the vector capability of {@code gpu}. */
  public GpuVectorOps(Gpu gpu) {
    this.gpu = gpu;
  }

  @Override
  public DeviceMatrices load(Shape shape) {
    if (!gpu.isOnHost()) {
      for (KernelFile file : List.of(KernelFile.ROWS, KernelFile.NTT, KernelFile.VECTORS)) {
        gpu.kernels(file, shape.curve().fr()).compileAsync();
      }
    }
    return new GpuMatrices(gpu, new MatrixLayout(shape));
  }

  @Override
  public void evaluate(
      DeviceMatrices matrices, MatrixId side, DeviceWitness deviceWitness, Vector out) {
    evaluateRows(matrices, side, deviceWitness, out, false);
  }

  /** Implements {@link grotto.api.backend.Device#multiplyByRows} in place. */
  public void multiplyByRows(
      DeviceMatrices matrices, MatrixId side, DeviceWitness deviceWitness, Vector vector) {
    evaluateRows(matrices, side, deviceWitness, vector, true);
  }

  private void evaluateRows(
      DeviceMatrices matrices,
      MatrixId side,
      DeviceWitness witness,
      Vector out,
      boolean multiplies) {
    Checkpoint.pass();
    GpuHandle.requireOwned(gpu, matrices, GpuMatrices.class)
        .evaluate(
            side,
            GpuHandle.requireOwned(gpu, witness, GpuWitness.class),
            GpuVector.of(gpu, out),
            multiplies);
  }

  @Override
  public void multiply(Vector out, Vector a, Vector b) {
    launchElementwise("multiply", out, a, b);
  }

  @Override
  public void combine(Vector out, Element x, Vector a, Element y, Vector b) {
    launchElementwise("combine", out, a, b, encodeMontgomery(x), encodeMontgomery(y.negate()));
  }

  @Override
  public void powers(Vector out, Element first, Element ratio) {
    GpuVector gpuVector = GpuVector.of(gpu, out);
    checkArgument(
        ratio.field() == gpuVector.curve().fr(),
        "ratio must be a scalar of %s: %s",
        gpuVector.curve(),
        ratio);
    Scratch scratch = new Scratch();
    Powers powers = new Powers(gpu, scratch, gpuVector.size(), ratio);
    try (EvictableBuffers.Pin data = gpuVector.data().pin();
        CommandScope scope = gpu.openScope(scratch)) {
      powers.tabulate(scope, encodeCanonical(first), false).fill(scope, data.scalars(0));
    }
  }

  private void launchElementwise(String kernel, Vector out, Vector a, Vector b, byte[]... factors) {
    for (Vector operand : List.of(a, b)) {
      checkArgument(
          operand.size() == out.size() && operand.curve() == out.curve(),
          "operand has %s elements on %s, expected %s on %s",
          operand.size(),
          operand.curve(),
          out.size(),
          out.curve());
    }
    try (EvictableBuffers.Pin result = GpuVector.of(gpu, out).data().pin();
        EvictableBuffers.Pin left = GpuVector.of(gpu, a).data().pin();
        EvictableBuffers.Pin right = GpuVector.of(gpu, b).data().pin();
        CommandScope scope = gpu.openScope()) {
      Stream<Object> vectors =
          Stream.of(result.scalars(0), left.scalars(0), right.scalars(0), out.size());
      scope.launch(
          gpu.kernels(KernelFile.VECTORS, out.curve().fr()),
          kernel,
          out.size(),
          Stream.concat(vectors, Stream.of(factors)).toArray());
    }
  }
}
