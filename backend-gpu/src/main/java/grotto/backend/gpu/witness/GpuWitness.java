package grotto.backend.gpu.witness;

import grotto.api.backend.DeviceWitness;
import grotto.api.r1cs.Witness;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.GpuHandle;
import grotto.backend.gpu.runtime.ScalarArray;
import java.util.List;
import java.util.stream.Stream;

/**
 * A witness on a device. The constants are the indices of its buffers; the values may take several.
 */
public final class GpuWitness extends GpuHandle implements DeviceWitness {
  public static final int BOOLEAN_VALUES = 0;
  public static final int FIELD_WIRE_MASK = 1;
  public static final int FIELD_WIRE_RANKS = 2;
  public static final int FIELD_VALUES = 3;

  private final Witness witness;

  /** Uploads a witness. */
  public GpuWitness(Gpu gpu, Witness witness) {
    super(
        gpu,
        new EvictableBuffers(
            gpu, Usage.RELOADABLE, bufferSizes(gpu, witness), to -> upload(gpu, witness, to)));
    this.witness = witness;
    initialize(() -> data().pin().close());
  }

  @Override
  public Witness witness() {
    checkOpen();
    return witness;
  }

  private static List<Long> bufferSizes(Gpu gpu, Witness witness) {
    long mask = Masks.bytes(witness.booleanValues());
    List<Long> values = ScalarArray.splitIntoParts(gpu, witness.values().byteSize());
    return Stream.concat(Stream.of(mask, mask, mask), values.stream()).toList();
  }

  private static void upload(Gpu gpu, Witness witness, List<Buffer> buffers) {
    Masks.upload(
        gpu, witness.fieldWireMask(), buffers.get(FIELD_WIRE_MASK), buffers.get(FIELD_WIRE_RANKS));
    try (CommandScope scope = gpu.openScope()) {
      scope.write(buffers.get(BOOLEAN_VALUES), 0, witness.booleanValues().words());
      new ScalarArray(gpu, buffers.subList(FIELD_VALUES, buffers.size()))
          .write(scope, 0, witness.values());
    }
  }
}
