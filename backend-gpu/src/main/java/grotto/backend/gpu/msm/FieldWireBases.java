package grotto.backend.gpu.msm;

import grotto.api.backend.Reuse;
import grotto.api.curve.PointArray;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.BitMask;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.runtime.Transfers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compact copy of the bases of the field-valued wires. Witnesses of one compiled circuit share
 * their mask, and in a circuit of hashes it selects about a hundredth of the bases. The copy fits a
 * device that has to stream the rest.
 */
final class FieldWireBases implements AutoCloseable {
  private static final int MAX_SHARE_DIVISOR = 8;
  private static final int WIRES_PER_TASK = 1 << 20;

  private final Gpu gpu;
  private final PointArray points;
  private final BitMask wires;
  private @Nullable BitMask fieldWires;
  private @Nullable GpuSparseBases subset;
  private boolean closed;

  FieldWireBases(Gpu gpu, PointArray points, BitMask wires) {
    this.gpu = gpu;
    this.points = points;
    this.wires = wires;
  }

  /** Returns the copy if it serves every mask. The first mask that is seen twice creates it. */
  @SuppressWarnings("ReferenceEquality") // A mask's memory may be freed, so only identity is safe.
  @Nullable GpuSparseBases find(List<BitMask> masks) {
    BitMask mask = masks.getFirst();
    if (masks.stream().anyMatch(other -> other != mask)
        || mask.cardinality() > points.size() / MAX_SHARE_DIVISOR) {
      return null;
    }
    synchronized (this) {
      if (subset != null) {
        return mask == fieldWires ? subset : null;
      }
      boolean isRepeated = masks.size() > 1 || mask == fieldWires;
      fieldWires = mask;
      if (!isRepeated) {
        return null;
      }
    }
    // Gathering polls checkpoints, so it holds no lock, and two threads may both do it.
    GpuSparseBases gathered = gather(mask);
    synchronized (this) {
      if (subset == null && !closed) {
        fieldWires = mask;
        subset = gathered;
        return gathered;
      }
    }
    gathered.close();
    return null;
  }

  private GpuSparseBases gather(BitMask mask) {
    BitMask selected = new BitMask(wires.size());
    for (long word = 0; word < wires.wordCount(); word++) {
      selected.addAll(word * Long.SIZE, wires.word(word) & mask.word(word));
    }
    PointArray copy =
        PointArray.allocate(
            points.group(), points.layout(), selected.cardinality(), Arena.ofAuto());
    boolean isShared = Transfers.isShared(points.bytes());
    Parallel.forRanges(
        wires.size(),
        isShared ? WIRES_PER_TASK : wires.size(),
        (from, to) -> copyRange(selected, from, to, copy.bytes()));
    return new GpuSparseBases(gpu, new GpuBases(gpu, copy, Reuse.ONCE), selected);
  }

  private void copyRange(BitMask selected, long from, long to, MemorySegment out) {
    int stride = points.group().pointBytes();
    long offset = selected.rank(from) * stride;
    for (long wire = selected.nextSetBit(from); wire < to; wire = selected.nextSetBit(wire + 1)) {
      MemorySegment.copy(points.bytes(), wires.rank(wire) * stride, out, offset, stride);
      offset += stride;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (subset != null) {
      subset.close();
    }
  }
}
