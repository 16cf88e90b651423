package grotto.prover.format.internal;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.prover.format.internal.SegmentReader.U32;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Section 4 of a {@code .zkey}: the terms of A and B, in any order, each a matrix, a row, a wire
 * and a coefficient times 2^512.
 */
final class ZkeyRecords {
  static final int BYTES = 3 * Integer.BYTES + SCALAR_BYTES;

  private static final int WIRE = 2 * Integer.BYTES;
  private static final int VALUE = 3 * Integer.BYTES;
  private static final int RECORDS_PER_TASK = 1 << 14;
  private static final int RECORDS_PER_CHUNK = 1 << 9;
  private static final int INTS = BYTES / Integer.BYTES;
  private static final int ROWS_PER_TASK = 1 << 12;
  private static final VarHandle COUNTER = JAVA_INT.varHandle();

  private final String name;
  private final MemorySegment records;
  private final ZkeyFile.Header header;

  ZkeyRecords(SegmentReader section, ZkeyFile.Header header) {
    this.name = section.name();
    this.records = section.readRemaining(section.readU32(), BYTES);
    this.header = header;
  }

  long count() {
    return records.byteSize() / BYTES;
  }

  /**
   * Sorts the records into rows by counting. Row i is counted in entry i + 2 of the starts; after
   * summing, entry i + 1 is where it begins, and filling the row moves that to where it ends.
   */
  Shape toShape(SegmentAllocator memory) {
    MemorySegment[] starts = new MemorySegment[2];
    MemorySegment[] terms = new MemorySegment[2];
    for (int matrixIndex = 0; matrixIndex < 2; matrixIndex++) {
      starts[matrixIndex] = memory.allocate(JAVA_INT, header.domainSize() + 2).fill((byte) 0);
    }
    AtomicLong rows = new AtomicLong();
    Parallel.forRanges(
        count(),
        RECORDS_PER_TASK,
        (from, to) -> rows.accumulateAndGet(countRows(from, to, starts), Math::max));
    for (int matrixIndex = 0; matrixIndex < 2; matrixIndex++) {
      terms[matrixIndex] =
          memory.allocate(2L * Integer.BYTES * computePrefixSums(starts[matrixIndex]), Long.BYTES);
    }
    try (CoefficientTable table =
        new CoefficientTable(computeUnit(header.curve()), records.byteSize())) {
      Parallel.forRanges(
          count(), RECORDS_PER_TASK, (from, to) -> fillRows(from, to, starts, terms, table));
      long startBytes = (rows.get() + 1) * Integer.BYTES;
      Block block =
          new Block(
              new SparseMatrix(starts[0].asSlice(0, startBytes), terms[0]),
              new SparseMatrix(starts[1].asSlice(0, startBytes), terms[1]),
              null,
              List.of(new Instance(0, 0, new long[0])));
      return new Shape(
          header.curve(),
          rows.get(),
          header.inputs(),
          BitMask.range(header.wires(), 0, header.wires()),
          table.finish(name, memory),
          List.of(block));
    }
  }

  /** Returns the number of rows that these records reach. */
  private long countRows(long from, long to, MemorySegment[] starts) {
    int[] chunk = new int[RECORDS_PER_CHUNK * INTS];
    long rows = 0;
    for (long first = from; first < to; first += RECORDS_PER_CHUNK) {
      int count = readChunk(first, to, chunk);
      for (int index = 0, end; index < count; index = end) {
        end = findEndOfRun(chunk, index, count);
        int matrixIndex = chunk[index * INTS];
        long row = Integer.toUnsignedLong(chunk[index * INTS + 1]);
        if (matrixIndex >>> 1 != 0 || row >= header.domainSize()) {
          throw new BadInputException(
              name + ": entry " + (first + index) + " is outside the matrices; the key is corrupt");
        }
        int _ = reserve(starts[matrixIndex], row + 2, end - index);
        rows = Math.max(rows, row + 1);
      }
    }
    return rows;
  }

  private void fillRows(
      long from, long to, MemorySegment[] starts, MemorySegment[] terms, CoefficientTable table) {
    int[] chunk = new int[RECORDS_PER_CHUNK * INTS];
    int[] parsed = new int[2 * RECORDS_PER_CHUNK];
    CoefficientCache cache = new CoefficientCache(table);
    for (long first = from; first < to; first += RECORDS_PER_CHUNK) {
      int count = readChunk(first, to, chunk);
      parseTerms(first, chunk, count, cache, parsed);
      for (int index = 0, end; index < count; index = end) {
        end = findEndOfRun(chunk, index, count);
        int matrixIndex = chunk[index * INTS];
        long term =
            Integer.toUnsignedLong(
                reserve(starts[matrixIndex], chunk[index * INTS + 1] + 1L, end - index));
        MemorySegment.copy(
            parsed,
            2 * index,
            terms[matrixIndex],
            JAVA_INT,
            2 * term * Integer.BYTES,
            2 * (end - index));
      }
    }
    InputFiles.releasePages(records.asSlice(from * BYTES, (to - from) * BYTES));
  }

  /** Writes the wire and the coefficient index of each record in {@code chunk} to {@code out}. */
  private void parseTerms(long first, int[] chunk, int count, CoefficientCache cache, int[] out) {
    long wireCount = header.wires();
    for (int index = 0; index < count; index++) {
      int wire = chunk[index * INTS + WIRE / Integer.BYTES];
      if (wire < 0 || wire >= wireCount) {
        throw new BadInputException(
            name
                + ": entry "
                + (first + index)
                + " has a wire index that is out of range; the key is corrupt");
      }
      out[2 * index] = wire;
      out[2 * index + 1] =
          cache.indexOf(
              chunk,
              index * INTS + VALUE / Integer.BYTES,
              records,
              (first + index) * BYTES + VALUE);
    }
  }

  /** Copies records to the heap, since a segment access is slow until C2 has compiled it. */
  private int readChunk(long first, long end, int[] chunk) {
    int count = (int) Math.min(RECORDS_PER_CHUNK, end - first);
    MemorySegment.copy(records, U32, first * BYTES, chunk, 0, count * INTS);
    return count;
  }

  /** Finds the first record after {@code index} that has another matrix or row. */
  private static int findEndOfRun(int[] chunk, int index, int limit) {
    int end = index + 1;
    while (end < limit
        && chunk[end * INTS] == chunk[index * INTS]
        && chunk[end * INTS + 1] == chunk[index * INTS + 1]) {
      end++;
    }
    return end;
  }

  private static int reserve(MemorySegment counters, long index, long amount) {
    return (int) COUNTER.getAndAdd(counters, index * Integer.BYTES, (int) amount);
  }

  private static long computePrefixSums(MemorySegment counts) {
    int[] chunk = new int[RECORDS_PER_CHUNK];
    int sum = 0;
    for (long offset = 0; offset < counts.byteSize(); offset += RECORDS_PER_CHUNK * Integer.BYTES) {
      int length = (int) Math.min(chunk.length, (counts.byteSize() - offset) / Integer.BYTES);
      MemorySegment.copy(counts, JAVA_INT, offset, chunk, 0, length);
      for (int i = 0; i < length; i++) {
        sum += chunk[i];
        chunk[i] = sum;
      }
      MemorySegment.copy(chunk, 0, counts, JAVA_INT, offset, length);
    }
    return Integer.toUnsignedLong(sum);
  }

  /** Returns the number of records for {@code shape}. */
  static long count(Shape shape) {
    return shape.blocks().stream()
        .mapToLong(block -> countTermsBefore(block, block.rows()) * block.instances().size())
        .sum();
  }

  /** Writes a shape's records, starting at a position. */
  static void write(Shape shape, AtomicFile file, long position) {
    try (Arena scratch = Arena.ofShared()) {
      MemorySegment stored = scratch.allocate(shape.coefficients().byteSize());
      Element unit = computeUnit(shape.curve());
      for (int i = 0; i < shape.coefficientCount(); i++) {
        shape
            .curve()
            .fr()
            .write(stored, (long) i * SCALAR_BYTES, shape.coefficient(i).multiply(unit));
      }
      for (Block block : shape.blocks()) {
        long blockStart = position;
        long instanceBytes = countTermsBefore(block, block.rows()) * BYTES;
        int tasks = Math.ceilDiv(block.rows(), ROWS_PER_TASK);
        Parallel.forRanges(
            (long) tasks * block.instances().size(),
            1,
            (task, _) -> {
              int instance = (int) (task / tasks);
              int from = (int) (task % tasks) * ROWS_PER_TASK;
              int to = Math.min(block.rows(), from + ROWS_PER_TASK);
              file.write(
                  blockStart + instance * instanceBytes + countTermsBefore(block, from) * BYTES,
                  encode(block, block.instances().get(instance), from, to, stored));
            });
        position += instanceBytes * block.instances().size();
      }
    }
  }

  private static MemorySegment encode(
      Block block, Instance instance, int from, int to, MemorySegment stored) {
    int length =
        Math.toIntExact((countTermsBefore(block, to) - countTermsBefore(block, from)) * BYTES);
    MemorySegment out = MemorySegment.ofArray(new byte[length]);
    long offset = 0;
    for (int row = from; row < to; row++) {
      for (int matrixIndex = 0; matrixIndex < 2; matrixIndex++) {
        SparseMatrix matrix = matrixIndex == 0 ? block.a() : block.b();
        for (long term = matrix.start(row); term < matrix.start(row + 1); term++, offset += BYTES) {
          long value = (long) matrix.coefficient(term) * SCALAR_BYTES;
          out.set(U32, offset, matrixIndex);
          out.set(U32, offset + Integer.BYTES, (int) (instance.firstRow() + row));
          out.set(U32, offset + WIRE, (int) instance.wire(matrix.column(term)));
          MemorySegment.copy(stored, value, out, offset + VALUE, SCALAR_BYTES);
        }
      }
    }
    return out;
  }

  private static long countTermsBefore(Block block, int row) {
    return block.a().start(row) + block.b().start(row);
  }

  private static Element computeUnit(Curve curve) {
    return curve.fr().reduce(BigInteger.ONE.shiftLeft(2 * Byte.SIZE * SCALAR_BYTES));
  }
}
