package grotto.api.r1cs;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;

/**
 * A rank-1 constraint system, as blocks whose instances cover disjoint rows. A row that no instance
 * covers is empty.
 *
 * @param inputCount the number of public wires, counting the constant 1
 * @param fieldWireMask a bit for each wire, set where a witness may need more than a bit to hold
 *     its value
 * @param coefficients canonical scalars that the terms refer to, starting with {@link #ONE} and
 *     {@link #MINUS_ONE}
 */
public record Shape(
    Curve curve,
    long rows,
    int inputCount,
    BitMask fieldWireMask,
    MemorySegment coefficients,
    List<Block> blocks) {
  /** The index of the coefficient 1. */
  public static final int ONE = 0;

  /** The index of the coefficient -1. */
  public static final int MINUS_ONE = 1;

  public Shape {
    blocks = List.copyOf(blocks);
  }

  /** Returns the number of wires, public and auxiliary. */
  public long wireCount() {
    return fieldWireMask.size();
  }

  /** Returns the number of entries in {@link #coefficients}. */
  public int coefficientCount() {
    return (int) (coefficients.byteSize() / SCALAR_BYTES);
  }

  /** Returns one entry of {@link #coefficients}. */
  public Element coefficient(int index) {
    return curve.fr().read(coefficients, (long) index * SCALAR_BYTES).orElseThrow();
  }

  /** Returns whether every block has its C matrix. */
  public boolean hasC() {
    return blocks.stream().allMatch(block -> block.c() != null);
  }

  /** Computes the set of wires that have a term in a matrix. */
  public BitMask computeDensity(MatrixId id) {
    BitMask present = new BitMask(wireCount());
    for (Block block : blocks) {
      SparseMatrix matrix = block.matrix(id);
      BitSet own = new BitSet();
      BitSet imported = new BitSet();
      for (long term = 0, end = matrix.termCount(); term < end; term++) {
        int column = matrix.column(term);
        (column >= 0 ? own : imported).set(column >= 0 ? column : ~column);
      }
      long[] ownWords = own.toLongArray();
      Parallel.forRanges(
          block.instances().size(),
          1,
          (index, _) -> {
            Instance instance = block.instances().get((int) index);
            for (int word = 0; word < ownWords.length; word++) {
              present.addAll(instance.firstWire() + (long) word * Long.SIZE, ownWords[word]);
            }
            imported.stream().forEach(k -> present.add(instance.wire(~k)));
          });
    }
    return present;
  }
}
