package grotto.prover.format.internal;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static grotto.prover.format.internal.SegmentReader.U32;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Map;

/** The header and constraints of an {@code .r1cs}. */
public final class R1csFile {
  private static final List<String> SECTION_NAMES =
      List.of("header", "constraints", "labels", "custom gates", "uses of custom gates");
  private static final int MATRIX_COUNT = 3;
  static final int TERM_BYTES = Integer.BYTES + SCALAR_BYTES;
  private static final int ROWS_PER_TASK = 1 << 12;

  private final Curve curve;
  private final int wireCount;
  private final long outputs;
  private final long publicInputs;
  private final long privateInputs;
  private final long rowCount;
  private final String section;
  private final MemorySegment constraints;
  private final boolean customGates;

  /** Reads the header. */
  public R1csFile(MemorySegment bytes) {
    SectionTable sections = new SectionTable(bytes, FileKind.R1CS, 1, SECTION_NAMES);
    SegmentReader header = sections.openSection(1);
    curve = header.readCurve(Curve::fr);
    wireCount = header.readWireCount();
    outputs = header.readU32();
    publicInputs = header.readU32();
    privateInputs = header.readU32();
    header.readSlice(Long.BYTES);
    rowCount = header.readU32();
    if (outputs + publicInputs >= wireCount) {
      throw new BadInputException(header.name() + " has more public signals than wires");
    }
    // The labels are not needed, but their length bounds the wire count by the file's size.
    sections.openSection(3).readRemaining(wireCount, Long.BYTES);
    SegmentReader body = sections.openSection(2);
    section = body.name();
    constraints = body.readSlice(body.remaining());
    if (rowCount
        > Math.min(
            Integer.MAX_VALUE - 1, constraints.byteSize() / (MATRIX_COUNT * Integer.BYTES))) {
      throw new BadInputException(section + " is too short for " + rowCount + " constraints");
    }
    customGates = sections.hasSection(5) && sections.openSection(5).readU32() != 0;
  }

  /** Reads the constraints into {@code memory}. */
  public Shape toShape(SegmentAllocator memory) {
    if (customGates) {
      throw new BadInputException("uses custom gates, which Groth16 cannot prove");
    }
    SparseMatrix[] matrices = allocateMatrices(memory);
    try (CoefficientTable table = new CoefficientTable(curve.fr().one(), constraints.byteSize())) {
      Parallel.forRanges(
          rowCount, ROWS_PER_TASK, (from, to) -> readTerms((int) from, (int) to, matrices, table));
      Block block =
          new Block(
              matrices[0], matrices[1], matrices[2], List.of(new Instance(0, 0, new long[0])));
      return new Shape(
          curve,
          rowCount,
          (int) (1 + outputs + publicInputs),
          BitMask.range(wireCount, 0, wireCount),
          table.finish(section, memory),
          List.of(block));
    }
  }

  /** Adds the properties that {@code grotto info} shows for a circuit. */
  void describe(Map<String, Object> properties) {
    properties.put("curve", curve.toString());
    properties.put("constraints", rowCount);
    properties.put("wires", wireCount);
    properties.put("outputs", outputs);
    properties.put("public inputs", publicInputs);
    properties.put("private inputs", privateInputs);
  }

  /** Scans the term counts for each row's offset, so that threads can then read the terms. */
  private SparseMatrix[] allocateMatrices(SegmentAllocator memory) {
    MemorySegment[] starts = new MemorySegment[MATRIX_COUNT];
    long[] terms = new long[MATRIX_COUNT];
    for (int matrix = 0; matrix < MATRIX_COUNT; matrix++) {
      starts[matrix] = memory.allocate(JAVA_INT, rowCount + 1).fill((byte) 0);
    }
    long offset = 0;
    for (long row = 0; row < rowCount; row++) {
      for (int matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        boolean hasCount = offset + Integer.BYTES <= constraints.byteSize();
        long count = hasCount ? Integer.toUnsignedLong(constraints.get(U32, offset)) : 0;
        offset += Integer.BYTES + count * TERM_BYTES;
        terms[matrix] += count;
        if (offset > constraints.byteSize() || terms[matrix] >>> Integer.SIZE != 0) {
          throw new BadInputException(section + ": constraint " + row + " is truncated");
        }
        starts[matrix].setAtIndex(JAVA_INT, row + 1, (int) terms[matrix]);
      }
    }
    if (offset != constraints.byteSize()) {
      throw new BadInputException(
          section + " has extra bytes after its " + rowCount + " constraints");
    }
    SparseMatrix[] matrices = new SparseMatrix[MATRIX_COUNT];
    for (int matrix = 0; matrix < MATRIX_COUNT; matrix++) {
      matrices[matrix] =
          new SparseMatrix(starts[matrix], memory.allocate(terms[matrix] * Long.BYTES, Long.BYTES));
    }
    return matrices;
  }

  private void readTerms(int from, int to, SparseMatrix[] matrices, CoefficientTable table) {
    long offset = 0;
    for (SparseMatrix matrix : matrices) {
      offset += (long) from * Integer.BYTES + matrix.start(from) * TERM_BYTES;
    }
    for (int row = from; row < to; row++) {
      for (SparseMatrix matrix : matrices) {
        offset += Integer.BYTES;
        for (long term = matrix.start(row);
            term < matrix.start(row + 1);
            term++, offset += TERM_BYTES) {
          int wire = constraints.get(U32, offset);
          if (wire < 0 || wire >= wireCount) {
            throw new BadInputException(
                section + ": constraint " + row + " has a wire index that is out of range");
          }
          matrix.terms().setAtIndex(JAVA_INT, 2 * term, wire);
          matrix
              .terms()
              .setAtIndex(
                  JAVA_INT, 2 * term + 1, table.indexOf(constraints, offset + Integer.BYTES));
        }
      }
    }
  }
}
