package grotto.backend.gpu.points;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.Checkpoint;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The terms of some matrix slices, sorted by wire into sums of bounded length.
 *
 * <p>The sums refer to one array of points: the slices' rows; then the products of the terms whose
 * coefficient is not ±1; then the results of each level of sums but the last.
 */
final class TermBatch {
  /** The maximum number of points that one thread adds. */
  private static final int MAX_SEGMENT_LENGTH = 32;

  /** REFERENCE_NEGATED in entries.h. */
  private static final int NEGATED = 1 << 31;

  /** The operands of {@code sum_segments}. */
  @SuppressWarnings("ArrayRecordComponent") // Uploaded as they are, and never compared.
  record Level(int[] references, int[] offsets) {
    int segmentCount() {
      return offsets.length - 1;
    }
  }

  final List<MatrixSlice> slices;
  final int rowCount;

  /** For each product, its row and its coefficient's index, in order of coefficient. */
  final int[] scaledRows;

  private final int[] scaledCoefficients;

  /** The distinct wires, in increasing order. The last level has one segment for each. */
  final int[] wires;

  final List<Level> levels = new ArrayList<>();

  TermBatch(List<MatrixSlice> slices) {
    this.slices = slices;
    rowCount = slices.getLast().rowOffset() + slices.getLast().rowCount();
    int termCount = slices.stream().mapToInt(MatrixSlice::termCount).sum();
    // Each term is its wire and its reference; each scaled key a coefficient and a term's index.
    long[] terms = new long[termCount];
    long[] scaledKeys = new long[termCount];
    int scaledCount = listTerms(terms, scaledKeys);

    Checkpoint.pass();
    // Adjacent threads then multiply by the same scalar.
    Arrays.sort(scaledKeys, 0, scaledCount);
    scaledRows = new int[scaledCount];
    scaledCoefficients = new int[scaledCount];
    for (int i = 0; i < scaledCount; i++) {
      int term = (int) scaledKeys[i];
      scaledCoefficients[i] = high(scaledKeys[i]);
      scaledRows[i] = (int) terms[term];
      terms[term] = pack(high(terms[term]), rowCount + i);
    }

    Checkpoint.pass();
    Arrays.sort(terms);
    Checkpoint.pass();
    int[] references = new int[termCount];
    int[] offsets = new int[termCount + 1];
    int wireCount = 0;
    for (int i = 0; i < termCount; i++) {
      references[i] = (int) terms[i];
      if (i + 1 == termCount || high(terms[i + 1]) != high(terms[i])) {
        offsets[++wireCount] = i + 1;
      }
    }
    wires = IntStream.range(0, wireCount).map(i -> high(terms[offsets[i]])).toArray();
    addLevels(new Level(references, Arrays.copyOf(offsets, wireCount + 1)), rowCount + scaledCount);
  }

  /** Returns an upper bound on the size of the point array of a batch with this capacity. */
  static long maxPointCount(int capacity) {
    return 2L * capacity + 4L * capacity / MAX_SEGMENT_LENGTH;
  }

  /** Returns the canonical coefficients of {@code count} products from {@code first}. */
  MemorySegment gatherCoefficients(Shape shape, int first, int count) {
    MemorySegment scalars = MemorySegment.ofArray(new byte[count * SCALAR_BYTES]);
    for (int i = 0; i < count; i++) {
      long offset = (long) scaledCoefficients[first + i] * SCALAR_BYTES;
      MemorySegment.copy(
          shape.coefficients(), offset, scalars, (long) i * SCALAR_BYTES, SCALAR_BYTES);
    }
    return scalars;
  }

  /** Fills {@code terms} and the start of {@code scaledKeys}, and returns the latter's length. */
  private int listTerms(long[] terms, long[] scaledKeys) {
    int index = 0;
    int scaledCount = 0;
    for (MatrixSlice slice : slices) {
      SparseMatrix matrix = slice.matrix();
      long term = slice.firstTerm();
      long sliceEnd = term + slice.termCount();
      for (int row = 0; row < slice.rowCount(); row++) {
        long rowEnd = Math.min(sliceEnd, matrix.start(slice.firstRow() + row + 1));
        for (; term < rowEnd; term++, index++) {
          int coefficient = matrix.coefficient(term);
          int wire = Math.toIntExact(slice.instance().wire(matrix.column(term)));
          int sign = coefficient == Shape.MINUS_ONE ? NEGATED : 0;
          terms[index] = pack(wire, (slice.rowOffset() + row) | sign);
          if (coefficient != Shape.ONE && coefficient != Shape.MINUS_ONE) {
            scaledKeys[scaledCount++] = pack(coefficient, index);
          }
        }
      }
    }
    return scaledCount;
  }

  /**
   * Adds the levels that compute {@code sums}. If any segment is too long, the first level sums its
   * parts into the points from {@code firstResult}, and the segment refers to those instead.
   */
  private void addLevels(Level sums, int firstResult) {
    int[] offsets = sums.offsets;
    int[] shortened = new int[sums.references.length];
    int[] shortenedOffsets = new int[offsets.length];
    IntStream.Builder partReferences = IntStream.builder();
    IntStream.Builder partOffsets = IntStream.builder().add(0);
    int length = 0;
    int partEnd = 0;
    int nextResult = firstResult;
    for (int segment = 0; segment < sums.segmentCount(); segment++) {
      int end = offsets[segment + 1];
      boolean split = end - offsets[segment] > MAX_SEGMENT_LENGTH;
      for (int entry = offsets[segment], added = 1; entry < end; entry++, added++) {
        if (!split) {
          shortened[length++] = sums.references[entry];
          continue;
        }
        partReferences.add(sums.references[entry]);
        partEnd++;
        if (added % MAX_SEGMENT_LENGTH == 0 || entry + 1 == end) {
          partOffsets.add(partEnd);
          shortened[length++] = nextResult++;
        }
      }
      shortenedOffsets[segment + 1] = length;
    }
    if (nextResult == firstResult) {
      levels.add(sums);
    } else {
      levels.add(new Level(partReferences.build().toArray(), partOffsets.build().toArray()));
      addLevels(new Level(Arrays.copyOf(shortened, length), shortenedOffsets), nextResult);
    }
  }

  private static long pack(int high, int low) {
    return ((long) high << Integer.SIZE) | Integer.toUnsignedLong(low);
  }

  private static int high(long key) {
    return (int) (key >> Integer.SIZE);
  }
}
