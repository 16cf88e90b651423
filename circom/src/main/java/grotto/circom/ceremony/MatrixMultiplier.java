package grotto.circom.ceremony;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import grotto.api.backend.PointVectorOps;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Computes {@link PointVectorOps#addTransposedProduct}, with one doubling chain for each row that
 * packs bits. A device doubles once for each wire, so a row of k terms 2^i·P costs it k²/2
 * doublings; with 2^i·P as extra rows, which take k doublings, the terms become additions.
 */
final class MatrixMultiplier {
  /** A chain's doubling costs about this many of those inside a device's product. */
  private static final int CHAIN_COST = 4;

  /** A coefficient with more set bits is left to the device. */
  private static final int MAX_SET_BITS = 8;

  private static final SparseCoefficient UNCHAINED = new SparseCoefficient(Shape.ONE, List.of());

  /**
   * The coefficient ±Σ 2^i, over ascending exponents i.
   *
   * @param sign {@link Shape#ONE} or {@link Shape#MINUS_ONE}
   */
  private record SparseCoefficient(int sign, List<Integer> exponents) {}

  /** A row whose sparse coefficients use a chain of 2^i·P, up to i = {@code maxExponent}. */
  private record ChainedRow(int row, int maxExponent) {}

  private final WorkContext context;
  private final Shape shape;
  private final SparseCoefficient[] coefficients;

  /** The first block of {@code shape} has one instance, at row 0 and wire 0, as in an .r1cs. */
  MatrixMultiplier(WorkContext context, Shape shape) {
    this.context = context;
    this.shape = shape;
    coefficients = new SparseCoefficient[shape.coefficientCount()];
    Parallel.forRanges(
        coefficients.length,
        1 << 12,
        (from, to) -> {
          for (int index = (int) from; index < to; index++) {
            coefficients[index] = decompose(shape.coefficient(index));
          }
        });
  }

  void addProduct(PointArray out, MatrixId id, PointArray rowPoints) {
    SparseMatrix matrix = shape.blocks().getFirst().matrix(id);
    BitSet chainedRows = new BitSet();
    List<ChainedRow> batch = new ArrayList<>();
    long batchPointCount = 0;
    for (int row = 0; row < matrix.rows(); row++) {
      int maxExponent = 0;
      long exponentSum = 0;
      for (long term = matrix.start(row), end = matrix.start(row + 1); term < end; term++) {
        List<Integer> exponents = coefficients[matrix.coefficient(term)].exponents();
        int exponent = exponents.isEmpty() ? 0 : exponents.getLast();
        maxExponent = Math.max(maxExponent, exponent);
        exponentSum += exponent;
      }
      if (exponentSum > (long) CHAIN_COST * maxExponent) {
        chainedRows.set(row);
        batch.add(new ChainedRow(row, maxExponent));
        batchPointCount += maxExponent + 1;
      }
      if (batchPointCount >= context.chunkSize()
          || (row == matrix.rows() - 1 && !batch.isEmpty())) {
        addChainedTerms(out, matrix, batch, rowPoints);
        batch.clear();
        batchPointCount = 0;
      }
    }
    try (Arena arena = Arena.ofShared()) {
      List<Block> blocks = new ArrayList<>(shape.blocks());
      if (!chainedRows.isEmpty()) {
        blocks.set(0, toBlock(removeChainedTerms(matrix, chainedRows, arena)));
      }
      context
          .device()
          .pointVectors()
          .addTransposedProduct(out, withBlocks(shape.rows(), blocks), id, rowPoints);
    }
  }

  /** Point levelStarts[i] + k is 2^i times the point of batch[k]; longer chains come first. */
  private void addChainedTerms(
      PointArray out, SparseMatrix matrix, List<ChainedRow> batch, PointArray rowPoints) {
    batch.sort(Comparator.comparingInt(ChainedRow::maxExponent).reversed());
    int[] levelStarts = new int[batch.getFirst().maxExponent() + 2];
    for (int level = 0, count = batch.size(); level + 1 < levelStarts.length; level++) {
      while (batch.get(count - 1).maxExponent() < level) {
        count--;
      }
      levelStarts[level + 1] = levelStarts[level] + count;
    }
    int pointCount = levelStarts[levelStarts.length - 1];
    PointVectorOps operations = context.device().pointVectors();
    try (Arena arena = Arena.ofShared()) {
      PointArray chains = PointArray.allocate(out.group(), rowPoints.layout(), pointCount, arena);
      for (int k = 0; k < batch.size(); k++) {
        chains.slice(k, 1).bytes().copyFrom(rowPoints.slice(batch.get(k).row(), 1).bytes());
      }
      for (int level = 1; level + 1 < levelStarts.length; level++) {
        int count = levelStarts[level + 1] - levelStarts[level];
        PointArray halves = chains.slice(levelStarts[level - 1], count);
        operations.add(chains.slice(levelStarts[level], count), halves, halves);
      }
      Block block = toBlock(collectChainedTerms(matrix, batch, levelStarts, arena));
      operations.addTransposedProduct(
          out, withBlocks(pointCount, List.of(block)), MatrixId.A, chains);
    }
  }

  /** Returns a matrix of ±1 with a row for each point of the chains, by counting sort. */
  private SparseMatrix collectChainedTerms(
      SparseMatrix matrix, List<ChainedRow> batch, int[] levelStarts, Arena arena) {
    int[] starts = new int[levelStarts[levelStarts.length - 1] + 1];
    forEachChainedTerm(matrix, batch, levelStarts, (_, point) -> starts[point + 1]++);
    for (int point = 1; point < starts.length; point++) {
      starts[point] = Math.addExact(starts[point], starts[point - 1]);
    }
    MemorySegment rowStarts = arena.allocateFrom(JAVA_INT, starts);
    MemorySegment terms = arena.allocate(JAVA_INT, 2L * starts[starts.length - 1]);
    forEachChainedTerm(
        matrix,
        batch,
        levelStarts,
        (term, point) -> {
          int sign = coefficients[matrix.coefficient(term)].sign();
          setTerm(terms, starts[point]++, matrix.column(term), sign);
        });
    return new SparseMatrix(rowStarts, terms);
  }

  private interface TermConsumer {
    void accept(long term, int pointIndex);
  }

  private void forEachChainedTerm(
      SparseMatrix matrix, List<ChainedRow> batch, int[] levelStarts, TermConsumer consumer) {
    for (int k = 0; k < batch.size(); k++) {
      int row = batch.get(k).row();
      for (long term = matrix.start(row), end = matrix.start(row + 1); term < end; term++) {
        for (int exponent : coefficients[matrix.coefficient(term)].exponents()) {
          consumer.accept(term, levelStarts[exponent] + k);
        }
      }
    }
  }

  private SparseMatrix removeChainedTerms(SparseMatrix matrix, BitSet chainedRows, Arena arena) {
    MemorySegment rowStarts = arena.allocate(JAVA_INT, matrix.rows() + 1L);
    MemorySegment terms = arena.allocate(JAVA_INT, 2 * matrix.termCount());
    long count = 0;
    for (int row = 0; row < matrix.rows(); row++) {
      for (long term = matrix.start(row), end = matrix.start(row + 1); term < end; term++) {
        int coefficient = matrix.coefficient(term);
        if (coefficients[coefficient].exponents().isEmpty() || !chainedRows.get(row)) {
          setTerm(terms, count++, matrix.column(term), coefficient);
        }
      }
      rowStarts.setAtIndex(JAVA_INT, row + 1L, (int) count);
    }
    return new SparseMatrix(rowStarts, terms.asSlice(0, count * 2 * Integer.BYTES));
  }

  private Shape withBlocks(long rowCount, List<Block> blocks) {
    return new Shape(
        shape.curve(),
        rowCount,
        shape.inputCount(),
        shape.fieldWireMask(),
        shape.coefficients(),
        blocks);
  }

  private static Block toBlock(SparseMatrix matrix) {
    return new Block(matrix, matrix, matrix, List.of(new Instance(0, 0, new long[0])));
  }

  private static void setTerm(MemorySegment terms, long index, int column, int coefficient) {
    terms.setAtIndex(JAVA_INT, 2 * index, column);
    terms.setAtIndex(JAVA_INT, 2 * index + 1, coefficient);
  }

  private static SparseCoefficient decompose(Element coefficient) {
    BigInteger value = coefficient.toBigInteger();
    BigInteger negated = coefficient.field().prime().modulus().subtract(value);
    boolean isNegative = negated.bitCount() < value.bitCount();
    BigInteger magnitude = isNegative ? negated : value;
    if (magnitude.bitLength() <= 1 || magnitude.bitCount() > MAX_SET_BITS) {
      return UNCHAINED;
    }
    return new SparseCoefficient(
        isNegative ? Shape.MINUS_ONE : Shape.ONE,
        IntStream.range(0, magnitude.bitLength()).filter(magnitude::testBit).boxed().toList());
  }
}
