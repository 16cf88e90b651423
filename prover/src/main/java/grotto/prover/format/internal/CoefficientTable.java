package grotto.prover.format.internal;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.prover.format.internal.SegmentReader.U64;

import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Assigns indices to a file's coefficients, from many threads. The hash table that finds duplicates
 * has a fixed size and probe limit, so a file of any size or content takes linear time and little
 * heap; a coefficient that does not fit gets a new index each time.
 */
final class CoefficientTable implements AutoCloseable {
  private static final int MAX_SLOTS = 1 << 20;
  private static final int MAX_PROBES = 8;
  private static final long HASH_MULTIPLIER = 0x9e3779b97f4a7c15L;

  private final PrimeField field;
  private final Element unit;
  private final Arena scratch = Arena.ofShared();

  /** One more than the index of a coefficient, or 0. */
  private final AtomicIntegerArray slots;

  /** As stored in the file. Earlier, smaller copies stay alive, since readers take no lock. */
  private volatile MemorySegment values = scratch.allocate(1024 * SCALAR_BYTES);

  private int count;

  /**
   * Starts with 1 and -1.
   *
   * @param unit how the file stores the coefficient 1
   * @param fileBytes bounds the number of coefficients
   */
  CoefficientTable(Element unit, long fileBytes) {
    this.field = unit.field().prime();
    this.unit = unit;
    slots =
        new AtomicIntegerArray(
            Integer.highestOneBit(Math.clamp(fileBytes / Long.BYTES, 64, MAX_SLOTS)));
    for (Element value : new Element[] {unit, unit.negate()}) {
      MemorySegment stored = scratch.allocate(SCALAR_BYTES);
      field.write(stored, 0, value);
      int _ = indexOf(stored, 0);
    }
  }

  /** Returns the index of the coefficient at {@code offset}. */
  int indexOf(MemorySegment file, long offset) {
    long w0 = file.get(U64, offset);
    long w1 = file.get(U64, offset + 8);
    long w2 = file.get(U64, offset + 16);
    long w3 = file.get(U64, offset + 24);
    long hash = (mix(mix(mix(w0) + w1) + w2) + w3) * HASH_MULTIPLIER;
    int first = (int) (hash >>> Long.numberOfLeadingZeros(slots.length() - 1));
    for (int probe = 0; probe < MAX_PROBES; probe++) {
      int slot = (first + probe) & (slots.length() - 1);
      int index = slots.get(slot) - 1;
      if (index < 0) {
        index = append(file, offset);
        slots.compareAndSet(slot, 0, index + 1);
        return index;
      }
      MemorySegment table = values;
      long position = (long) index * SCALAR_BYTES;
      if (table.get(U64, position) == w0
          && table.get(U64, position + 8) == w1
          && table.get(U64, position + 16) == w2
          && table.get(U64, position + 24) == w3) {
        return index;
      }
    }
    return append(file, offset);
  }

  /** Returns the canonical coefficients in index order. */
  synchronized MemorySegment finish(String section, SegmentAllocator memory) {
    MemorySegment canonical = memory.allocate((long) count * SCALAR_BYTES, Long.BYTES);
    Element scale = unit.inverse();
    Parallel.forRanges(
        count,
        1 << 13,
        (from, to) -> {
          for (long position = from * SCALAR_BYTES;
              position < to * SCALAR_BYTES;
              position += SCALAR_BYTES) {
            Element stored =
                field.read(values, position).orElseThrow(() -> newOutOfRangeException(section));
            field.write(canonical, position, stored.multiply(scale));
          }
        });
    return canonical;
  }

  private synchronized int append(MemorySegment file, long offset) {
    long end = (long) count * SCALAR_BYTES;
    if (end == values.byteSize()) {
      values = scratch.allocate(2 * end).copyFrom(values);
    }
    MemorySegment.copy(file, offset, values, end, SCALAR_BYTES);
    return count++;
  }

  private static long mix(long word) {
    return Long.rotateLeft(word * HASH_MULTIPLIER, 29);
  }

  private static BadInputException newOutOfRangeException(String section) {
    return new BadInputException(section + " has a coefficient that is not below the prime");
  }

  @Override
  public void close() {
    scratch.close();
  }
}
