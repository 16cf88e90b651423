package grotto.backend.gpu.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Range;
import grotto.api.backend.DeviceMatrices;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.GpuHandle;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.source.KernelFile;
import grotto.backend.gpu.vector.MatrixLayout.Part;
import grotto.backend.gpu.witness.GpuWitness;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** The A and B matrices of a shape, on a device. */
final class GpuMatrices extends GpuHandle implements DeviceMatrices {
  private final MatrixLayout layout;

  GpuMatrices(Gpu gpu, MatrixLayout layout) {
    super(
        gpu,
        new EvictableBuffers(
            gpu,
            Usage.RELOADABLE,
            layout.buffers().stream().map(contents -> contents.bytes).toList(),
            buffers -> upload(gpu, layout, buffers)));
    this.layout = layout;
    initialize(() -> data().pin().close());
  }

  /**
   * Sets each element of {@code out} to its row, or if {@code multiplies} multiplies it by that.
   */
  void evaluate(MatrixId side, GpuWitness deviceWitness, GpuVector out, boolean multiplies) {
    Shape shape = layout.shape;
    checkArgument(side != MatrixId.C, "matrix must be A or B: %s", side);
    checkArgument(
        deviceWitness.witness().size() == shape.wireCount(),
        "witness has %s wires, expected %s",
        deviceWitness.witness().size(),
        shape.wireCount());
    checkArgument(
        out.size() >= shape.rows(),
        "out has %s elements, expected at least %s",
        out.size(),
        shape.rows());
    Kernels kernels = gpu().kernels(KernelFile.ROWS, shape.curve().fr());
    // The output is pinned first, so that reloading the witness spills another vector.
    try (EvictableBuffers.Pin result = out.data().pin();
        EvictableBuffers.Pin matrices = data().pin();
        EvictableBuffers.Pin witness = deviceWitness.data().pin();
        CommandScope scope = gpu().openScope()) {
      for (Range<Long> gap : layout.findGaps(out.size())) {
        long count = gap.upperEndpoint() - gap.lowerEndpoint();
        scope.launch(kernels, "clear_rows", count, result.scalars(0), gap.lowerEndpoint(), count);
      }
      for (Part part :
          layout.parts.stream().filter(candidate -> candidate.side() == side).toList()) {
        List<Object> common =
            List.of(
                matrices.get(0),
                part.rowStarts(),
                part.instances(),
                part.instanceCount(),
                matrices.get(side == MatrixId.A ? 2 : 3),
                part.firstTerm(),
                matrices.get(1),
                witness.get(GpuWitness.BOOLEAN_VALUES),
                witness.get(GpuWitness.FIELD_WIRE_MASK),
                witness.get(GpuWitness.FIELD_WIRE_RANKS),
                witness.scalars(GpuWitness.FIELD_VALUES),
                result.scalars(0),
                multiplies);
        long instances = part.instanceCount();
        scope.launch(
            kernels,
            "evaluate_rows",
            instances * part.rows(),
            appendArguments(common, part.rows(), MatrixLayout.MAX_SHORT_ROW_TERMS));
        scope.launch(
            kernels,
            "evaluate_long_rows",
            instances * part.longRowCount() * kernels.groupSize(),
            appendArguments(common, part.longRows()));
      }
    }
  }

  private static Object[] appendArguments(List<Object> common, Object... more) {
    return Stream.concat(common.stream(), Stream.of(more)).toArray();
  }

  private static void upload(Gpu gpu, MatrixLayout layout, List<Buffer> buffers) {
    try (CommandScope scope = gpu.openScope()) {
      for (int i = 0; i < buffers.size(); i++) {
        long offset = 0;
        for (MemorySegment segment : layout.buffers().get(i).segments) {
          scope.write(buffers.get(i), offset, segment);
          offset += segment.byteSize();
        }
      }
    }
  }
}
