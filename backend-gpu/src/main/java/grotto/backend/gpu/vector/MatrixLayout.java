package grotto.backend.gpu.vector;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The layout of a shape's A and B matrices in the buffers that {@code rows.c} reads. */
final class MatrixLayout {
  /** The maximum number of terms in a row that one thread evaluates. */
  static final int MAX_SHORT_ROW_TERMS = 256;

  private static final int TERM_BYTES = 2 * Integer.BYTES;

  /** One matrix of one block. Offsets are in words of the index buffer, or in terms. */
  record Part(
      MatrixId side,
      int rows,
      long rowStarts,
      long instances,
      int instanceCount,
      long longRows,
      int longRowCount,
      long firstTerm) {}

  /** Host memory segments that are concatenated in one device buffer. */
  static final class Contents {
    final List<MemorySegment> segments = new ArrayList<>();
    long bytes;

    /** Appends {@code segment} and returns its offset in units of {@code unitBytes}. */
    long add(MemorySegment segment, int unitBytes) {
      segments.add(segment);
      bytes += segment.byteSize();
      return (bytes - segment.byteSize()) / unitBytes;
    }

    long add(int[] words) {
      return add(MemorySegment.ofArray(words), Integer.BYTES);
    }
  }

  final Shape shape;
  final List<Part> parts = new ArrayList<>();
  private final RangeSet<Long> coveredRows = TreeRangeSet.create();
  private final Contents index = new Contents();
  private final Contents termsOfA = new Contents();
  private final Contents termsOfB = new Contents();
  private final Contents coefficients = new Contents();

  MatrixLayout(Shape shape) {
    this.shape = shape;
    coefficients.add(shape.coefficients(), 1);
    for (Block block : shape.blocks()) {
      long instances = addInstances(block.instances());
      for (Instance instance : block.instances()) {
        coveredRows.add(Range.closedOpen(instance.firstRow(), instance.firstRow() + block.rows()));
      }
      addPart(block, MatrixId.A, termsOfA, instances);
      addPart(block, MatrixId.B, termsOfB, instances);
    }
  }

  /** Returns the index, the coefficients, the terms of A and the terms of B. */
  List<Contents> buffers() {
    return List.of(index, coefficients, termsOfA, termsOfB);
  }

  /** Returns the half-open ranges of rows below {@code size} that no instance covers. */
  Set<Range<Long>> findGaps(long size) {
    RangeSet<Long> gaps = TreeRangeSet.create(List.of(Range.closedOpen(0L, size)));
    gaps.removeAll(coveredRows);
    return gaps.asRanges();
  }

  private long addInstances(List<Instance> instances) {
    long imports =
        index.add(
            instances.stream()
                .flatMapToInt(each -> Arrays.stream(each.imports()).mapToInt(Math::toIntExact))
                .toArray());
    IntStream.Builder words = IntStream.builder();
    for (Instance instance : instances) {
      words.add(Math.toIntExact(instance.firstRow()));
      words.add(Math.toIntExact(instance.firstWire()));
      words.add(Math.toIntExact(imports));
      imports += instance.imports().length;
    }
    return index.add(words.build().toArray());
  }

  private void addPart(Block block, MatrixId side, Contents terms, long instances) {
    SparseMatrix matrix = block.matrix(side);
    int[] longRows =
        IntStream.range(0, matrix.rows())
            .filter(row -> matrix.start(row + 1) - matrix.start(row) > MAX_SHORT_ROW_TERMS)
            .toArray();
    parts.add(
        new Part(
            side,
            matrix.rows(),
            index.add(matrix.rowStarts(), Integer.BYTES),
            instances,
            block.instances().size(),
            index.add(longRows),
            longRows.length,
            terms.add(matrix.terms().asSlice(0, matrix.termCount() * TERM_BYTES), TERM_BYTES)));
  }
}
