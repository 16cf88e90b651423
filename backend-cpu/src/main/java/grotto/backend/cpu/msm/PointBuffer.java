package grotto.backend.cpu.msm;

import grotto.backend.cpu.host.HostAllocator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A table of points (see {@link BatchAffineAdder}) whose slots may also be infinity. It grows as
 * needed.
 */
final class PointBuffer {
  MemorySegment table = MemorySegment.NULL;
  boolean[] finite = new boolean[0];

  /** Ensures capacity for {@code slots} points; the contents become unspecified. */
  void reserve(int slots, int pointBytes) {
    if (table.byteSize() < (long) slots * pointBytes) {
      table = Arena.ofAuto().allocate((long) slots * pointBytes, HostAllocator.CACHE_LINE);
    }
    if (finite.length < slots) {
      finite = new boolean[slots];
    }
  }
}
