package grotto.api.backend;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Element-wise work on the host, for a vector whose device has no kernel for it. */
final class HostScaling {
  private static final int CHUNK_SIZE = 1 << 18;
  private static final int SCALARS_PER_TASK = 1 << 12;

  private HostScaling() {}

  /** Multiplies element k by k. */
  static void multiplyByIndex(Vector vector) {
    PrimeField fr = vector.curve().fr();
    try (Arena arena = Arena.ofShared()) {
      long chunkSize = Math.min(CHUNK_SIZE, vector.size());
      MemorySegment buffer = arena.allocate(chunkSize * SCALAR_BYTES, Long.BYTES);
      for (long start = 0; start < vector.size(); start += chunkSize) {
        long first = start;
        long count = Math.min(chunkSize, vector.size() - first);
        MemorySegment chunk = buffer.asSlice(0, count * SCALAR_BYTES);
        vector.read(first, chunk);
        Parallel.forRanges(
            count, SCALARS_PER_TASK, (from, to) -> multiplyRange(fr, chunk, first, from, to));
        vector.write(first, chunk);
      }
    }
  }

  private static void multiplyRange(
      PrimeField fr, MemorySegment chunk, long first, long from, long to) {
    long[] one = new long[fr.limbCount()];
    long[] index = new long[fr.limbCount()];
    long[] value = new long[fr.limbCount()];
    fr.one().copyTo(one, 0);
    fr.of(first + from).copyTo(index, 0);
    for (long i = from; i < to; i++) {
      fr.read(value, 0, chunk, i * SCALAR_BYTES);
      fr.multiply(value, 0, value, 0, index, 0);
      fr.write(chunk, i * SCALAR_BYTES, value, 0);
      fr.add(index, 0, index, 0, one, 0);
    }
  }
}
