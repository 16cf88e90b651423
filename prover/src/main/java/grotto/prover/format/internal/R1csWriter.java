package grotto.prover.format.internal;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.prover.format.internal.SegmentReader.U32;
import static grotto.prover.format.internal.SegmentReader.U64;

import grotto.api.internal.Parallel;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Writes a shape as a {@code .r1cs}. Its public wires are inputs, and each wire is its own label.
 */
public final class R1csWriter {
  private static final int ROWS_PER_TASK = 1 << 12;
  private static final int LABELS_PER_TASK = 1 << 16;
  private static final List<MatrixId> MATRICES = List.of(MatrixId.values());
  private static final long EMPTY_ROW_BYTES = (long) MATRICES.size() * Integer.BYTES;

  /** Consecutive rows of one instance. */
  private record RowRange(Block block, Instance instance, int from, int to) {
    long firstRow() {
      return instance.firstRow() + from;
    }

    long termBytes() {
      return R1csFile.TERM_BYTES
          * MATRICES.stream().map(block::matrix).mapToLong(m -> m.start(to) - m.start(from)).sum();
    }
  }

  private R1csWriter() {}

  /** Rows that no instance covers are holes in the file, which read as three counts of zero. */
  public static void write(Shape shape, AtomicFile file) {
    List<RowRange> ranges = splitRows(shape);
    long[] termBytesBefore = new long[ranges.size() + 1];
    for (int i = 0; i < ranges.size(); i++) {
      termBytesBefore[i + 1] = termBytesBefore[i] + ranges.get(i).termBytes();
    }
    long bodyBytes = termBytesBefore[ranges.size()] + shape.rows() * EMPTY_ROW_BYTES;
    BinaryWriter header =
        new BinaryWriter()
            .prime(shape.curve().fr())
            .u32(shape.wireCount())
            .u32(0)
            .u32(shape.inputCount() - 1)
            .u32(0)
            .u64(shape.wireCount())
            .u32(shape.rows());
    byte[] prefix =
        BinaryWriter.container(FileKind.R1CS, 1, 3)
            .section(1, header)
            .section(2, bodyBytes)
            .toBytes();
    byte[] labelsHeader = new BinaryWriter().section(3, shape.wireCount() * Long.BYTES).toBytes();
    long labelsOffset = prefix.length + bodyBytes + labelsHeader.length;
    file.requireFreeSpace(labelsOffset + shape.wireCount() * Long.BYTES);
    file.write(0, prefix);
    Parallel.forRanges(
        ranges.size(),
        1,
        (i, _) -> {
          RowRange range = ranges.get((int) i);
          long offset =
              prefix.length + termBytesBefore[(int) i] + range.firstRow() * EMPTY_ROW_BYTES;
          file.write(offset, encode(range, shape.coefficients()));
        });
    file.write(prefix.length + bodyBytes, labelsHeader);
    Parallel.forRanges(
        shape.wireCount(),
        LABELS_PER_TASK,
        (from, to) -> file.write(labelsOffset + from * Long.BYTES, encodeLabels(from, to)));
  }

  private static List<RowRange> splitRows(Shape shape) {
    List<RowRange> ranges = new ArrayList<>();
    for (Block block : shape.blocks()) {
      for (Instance instance : block.instances()) {
        for (int from = 0; from < block.rows(); from += ROWS_PER_TASK) {
          ranges.add(
              new RowRange(block, instance, from, Math.min(block.rows(), from + ROWS_PER_TASK)));
        }
      }
    }
    ranges.sort(Comparator.comparingLong(RowRange::firstRow));
    return ranges;
  }

  private static MemorySegment encode(RowRange range, MemorySegment coefficients) {
    long length = range.termBytes() + (range.to() - range.from()) * EMPTY_ROW_BYTES;
    MemorySegment out = MemorySegment.ofArray(new byte[Math.toIntExact(length)]);
    long offset = 0;
    for (int row = range.from(); row < range.to(); row++) {
      for (MatrixId side : MATRICES) {
        SparseMatrix matrix = range.block().matrix(side);
        long end = matrix.start(row + 1);
        out.set(U32, offset, (int) (end - matrix.start(row)));
        offset += Integer.BYTES;
        for (long term = matrix.start(row); term < end; term++, offset += R1csFile.TERM_BYTES) {
          out.set(U32, offset, (int) range.instance().wire(matrix.column(term)));
          long value = (long) matrix.coefficient(term) * SCALAR_BYTES;
          MemorySegment.copy(coefficients, value, out, offset + Integer.BYTES, SCALAR_BYTES);
        }
      }
    }
    return out;
  }

  private static MemorySegment encodeLabels(long from, long to) {
    MemorySegment out = MemorySegment.ofArray(new byte[(int) (to - from) * Long.BYTES]);
    for (long wire = from; wire < to; wire++) {
      out.setAtIndex(U64, wire - from, wire);
    }
    return out;
  }
}
