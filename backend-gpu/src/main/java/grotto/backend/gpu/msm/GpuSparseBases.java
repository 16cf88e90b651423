package grotto.backend.gpu.msm;

import static grotto.backend.gpu.witness.GpuWitness.FIELD_VALUES;
import static grotto.backend.gpu.witness.GpuWitness.FIELD_WIRE_MASK;
import static grotto.backend.gpu.witness.GpuWitness.FIELD_WIRE_RANKS;
import static java.util.Objects.requireNonNullElse;

import grotto.api.backend.SparseBases;
import grotto.api.curve.Point;
import grotto.api.r1cs.BitMask;
import grotto.backend.gpu.driver.Buffer;
import grotto.backend.gpu.runtime.CommandScope;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import grotto.backend.gpu.runtime.EvictableBuffers;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.GpuHandle;
import grotto.backend.gpu.runtime.Kernels;
import grotto.backend.gpu.runtime.Scan;
import grotto.backend.gpu.runtime.Scratch;
import grotto.backend.gpu.source.KernelFile;
import grotto.backend.gpu.witness.GpuWitness;
import grotto.backend.gpu.witness.Masks;
import java.util.List;

/** Bases paired with wires. Its own buffers hold the density mask and its rank table. */
final class GpuSparseBases extends GpuHandle implements SparseBases {
  private final GpuBases bases;
  private final BitMask wires;
  private final FieldWireBases fieldWireBases;

  /** Takes ownership of {@code bases}. */
  GpuSparseBases(Gpu gpu, GpuBases bases, BitMask wires) {
    super(
        gpu,
        new EvictableBuffers(
            gpu,
            Usage.RELOADABLE,
            List.of(Masks.bytes(wires), Masks.bytes(wires)),
            buffers -> Masks.upload(gpu, wires, buffers.get(0), buffers.get(1))));
    this.bases = bases;
    this.wires = wires;
    fieldWireBases = new FieldWireBases(gpu, bases.points(), wires);
  }

  GpuBases bases() {
    return bases;
  }

  BitMask wires() {
    return wires;
  }

  /** Returns a compact subset that covers the field-valued wires of {@code masks}, or else this. */
  GpuSparseBases narrowTo(List<BitMask> masks) {
    return requireNonNullElse(fieldWireBases.find(masks), this);
  }

  /** Computes the MSM of the bases in [{@code from}, {@code to}) with the field-valued wires. */
  Point multiplyFieldWires(
      Pippenger pippenger, Chunk chunk, long from, long to, GpuWitness deviceWitness) {
    Kernels kernels = gpu().kernels(KernelFile.MASKS);
    long first = wires.select(from);
    long end = wires.select(to - 1) + 1;
    // One extra word receives the total.
    long words = (end - 1) / Integer.SIZE - first / Integer.SIZE + 2;
    try (EvictableBuffers.Pin density = data().pin();
        EvictableBuffers.Pin witness = deviceWitness.data().pin();
        EvictableBuffers counts = EvictableBuffers.createWorking(gpu(), words * Integer.BYTES);
        EvictableBuffers.Pin ranks = counts.pin()) {
      Buffer mask = witness.get(FIELD_WIRE_MASK);
      Scratch scratch = new Scratch();
      Scan scan = new Scan(gpu(), scratch, words);
      long count;
      try (CommandScope scope = gpu().openScope(scratch)) {
        scope.launch(
            kernels,
            "count_selected",
            words,
            mask,
            density.get(0),
            first,
            end,
            words,
            ranks.get(0));
        scan.enqueue(scope, ranks.get(0));
        count = scope.readWord(ranks.get(0), words - 1);
      }
      if (count == 0) {
        return bases.group().infinity();
      }
      List<Long> sizes = List.of(count * Integer.BYTES, count * Integer.BYTES);
      try (EvictableBuffers selection = new EvictableBuffers(gpu(), Usage.WORKING, sizes, _ -> {});
          EvictableBuffers.Pin lists = selection.pin()) {
        try (CommandScope scope = gpu().openScope()) {
          scope.launch(
              kernels,
              "list_selected",
              end - first,
              mask,
              density.get(0),
              first,
              end,
              ranks.get(0),
              density.get(1),
              chunk.first(),
              lists.get(0),
              witness.get(FIELD_WIRE_RANKS),
              lists.get(1));
        }
        return pippenger.computeMsm(
            chunk, Terms.listed(witness.scalars(FIELD_VALUES), lists.get(1), lists.get(0), count));
      }
    }
  }

  @Override
  public void close() {
    super.close();
    fieldWireBases.close();
    bases.close();
  }
}
