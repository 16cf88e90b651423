package grotto.api.conformance;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Seeded R1CS shapes, and a reference traversal of their matrices. */
final class RandomShapes {
  private static final int COEFFICIENT_COUNT = 12;
  private static final int IMPORT_COUNT = 4;

  /** Receives one term of a matrix. */
  interface TermVisitor {
    void visit(int row, int wire, Element coefficient);
  }

  private RandomShapes() {}

  /**
   * Returns a shape with fewer rows than wires. It has blocks with zero, one and many instances, a
   * block without rows, and empty rows between instances. Row 2 of a block and every 500th after it
   * have {@code longRowLength} terms; the others have at most four.
   */
  static Shape newShape(Inputs inputs, Curve curve, BitMask fieldWireMask, int longRowLength) {
    int wireCount = (int) fieldWireMask.size();
    int columnCount = wireCount / 2;
    List<Block> blocks = new ArrayList<>();
    long row = 0;
    for (int[] counts :
        new int[][] {{wireCount / 4, 1}, {1, 1}, {0, 2}, {wireCount / 16, 7}, {3, 0}}) {
      int rowCount = counts[0];
      List<Instance> instances = new ArrayList<>();
      for (int instance = 0; instance < counts[1]; instance++) {
        long[] imports = inputs.random.longs(IMPORT_COUNT, 0, wireCount).toArray();
        int firstWire = inputs.random.nextInt(wireCount - columnCount + 1);
        instances.add(new Instance(row, firstWire, imports));
        row += rowCount + instance % 2;
      }
      SparseMatrix a = newMatrix(inputs, rowCount, columnCount, longRowLength);
      SparseMatrix b = newMatrix(inputs, rowCount, columnCount, longRowLength);
      SparseMatrix c = newMatrix(inputs, rowCount, columnCount, longRowLength);
      blocks.add(new Block(a, b, c, instances));
    }
    PrimeField fr = curve.fr();
    List<Element> coefficients =
        new ArrayList<>(List.of(fr.one(), fr.of(-1), fr.of(2), fr.of(-2), fr.of(1L << 40)));
    while (coefficients.size() < COEFFICIENT_COUNT) {
      coefficients.add(inputs.randomScalar());
    }
    return new Shape(curve, row, 1, fieldWireMask, inputs.of(coefficients).bytes(), blocks);
  }

  private static SparseMatrix newMatrix(
      Inputs inputs, int rowCount, int columnCount, int longRowLength) {
    int[] starts = new int[rowCount + 1];
    IntStream.Builder terms = IntStream.builder();
    for (int row = 0; row < rowCount; row++) {
      int length = row % 500 == 2 ? longRowLength : inputs.random.nextInt(5);
      int coefficientBound = inputs.random.nextInt(1, COEFFICIENT_COUNT + 1);
      for (int term = 0; term < length; term++) {
        boolean imported = inputs.random.nextInt(8) == 0;
        terms.add(
            imported ? ~inputs.random.nextInt(IMPORT_COUNT) : inputs.random.nextInt(columnCount));
        terms.add(inputs.random.nextInt(coefficientBound));
      }
      starts[row + 1] = starts[row] + length;
    }
    return new SparseMatrix(
        inputs.memory.allocateFrom(JAVA_INT, starts),
        inputs.memory.allocateFrom(JAVA_INT, terms.build().toArray()));
  }

  static void forEachTerm(Shape shape, MatrixId id, TermVisitor visitor) {
    for (Block block : shape.blocks()) {
      SparseMatrix matrix = block.matrix(id);
      for (Instance instance : block.instances()) {
        for (int row = 0; row < block.rows(); row++) {
          for (long term = matrix.start(row); term < matrix.start(row + 1); term++) {
            visitor.visit(
                (int) instance.firstRow() + row,
                (int) instance.wire(matrix.column(term)),
                shape.coefficient(matrix.coefficient(term)));
          }
        }
      }
    }
  }
}
