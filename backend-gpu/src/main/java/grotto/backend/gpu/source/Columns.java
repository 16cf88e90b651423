package grotto.backend.gpu.source;

import static grotto.backend.gpu.source.PtxFunction.ZERO;
import static java.math.BigInteger.ONE;

import java.util.Arrays;
import java.util.List;

/**
 * A sum of products of words, stored as two accumulators: one holds the products that start in an
 * even column and the other those that start in an odd one. Products then never overlap, and the
 * assembler fuses the halves of each into one wide multiply-add with carry (Emmart and Weems).
 */
final class Columns {
  private static final String ALL_ONES = "0xffffffff";

  private final PtxFunction code;
  private final String[][] lanes;

  /** Initializes the low words to {@code start} and the others to zero. */
  Columns(PtxFunction code, List<String> start, int size) {
    this.code = code;
    lanes = new String[2][size];
    Arrays.fill(lanes[1], ZERO);
    Arrays.setAll(lanes[0], i -> i < start.size() ? start.get(i) : ZERO);
  }

  /** Adds number·factor at word offset {@code column}. The sum must not extend above this row. */
  void addRow(int column, List<String> number, String factor) {
    addRow(column, number, factor, false);
  }

  /** Adds the multiple of the modulus that zeroes the lowest column not yet zero. */
  void cancel(int column, Modulus modulus) {
    String negativeInverse = modulus.negativeInverse();
    String[] lane = lanes[column % 2];
    String otherLane = lanes[1 - column % 2][column];
    boolean carries = !otherLane.equals(ZERO);
    if (carries) {
      lane[column] = code.emit("add.cc.u32", lane[column], otherLane);
    }
    String factor;
    if (negativeInverse.equals(ALL_ONES)) {
      // The assembler folds a plain negation into the products, and then no longer fuses them.
      factor = code.emit("not.b32", code.emit("sub.u32", lane[column], "1"));
    } else {
      factor = code.emit("mul.lo.u32", lane[column], negativeInverse);
    }
    addRow(column, modulus.words(modulus.value()), factor, carries);
  }

  /**
   * Like {@link #cancel}, with two products fewer, for a modulus p = 1 - B + p'·B², where B is
   * 2^32. If the column holds t, then (B - 1 - t)·p fills it with ones and carries nothing. What it
   * adds above is t·B + (B - 1 - t)·p'·B², up to a constant; see {@link Modulus#shortRowOffset}.
   */
  void cancelByShortRow(int column, Modulus modulus) {
    String[] lane = lanes[column % 2];
    String[] otherLane = lanes[1 - column % 2];
    List<String> high = modulus.words(modulus.value().shiftRight(2 * Integer.SIZE).add(ONE));
    int size = modulus.limbs() - 2;
    String low = code.emit("add.cc.u32", lane[column], otherLane[column]);
    lane[column + 1] = code.emit("addc.cc.u32", lane[column + 1], low);
    String factor = code.emit("not.b32", low);
    addAlternate(column + 2, high.subList(0, size), factor, true);
    otherLane[column + 2 + size] = code.emit("addc.u32", otherLane[column + 2 + size], ZERO);
    addAlternate(column + 3, high.subList(1, size), factor, false);
  }

  /** Returns the words of the sum from {@code column} upward. */
  List<String> total(int column) {
    int size = lanes[0].length;
    return code.chain(
        "add",
        Arrays.asList(lanes[0]).subList(column, size),
        Arrays.asList(lanes[1]).subList(column, size));
  }

  /**
   * The chain that reaches the row's top word cannot overflow, and that word receives the other
   * chain's carry. A carry comes in only to a row of even length, whose first chain starts one
   * column up.
   */
  private void addRow(int column, List<String> number, String factor, boolean carryIn) {
    int size = number.size();
    int first = 1 - size % 2;
    addAlternate(column + first, number.subList(first, size), factor, carryIn);
    if (addAlternate(column + 1 - first, number.subList(1 - first, size), factor, false)) {
      String[] lane = lanes[(column + first) % 2];
      lane[column + size] = code.emit("addc.u32", lane[column + size], ZERO);
    }
  }

  /** Adds the products of every other word, in one chain. Returns whether it may leave a carry. */
  private boolean addAlternate(int column, List<String> number, String factor, boolean carryIn) {
    String[] lane = lanes[column % 2];
    boolean carries = carryIn;
    for (int i = 0; i < number.size(); i += 2) {
      int index = column + i;
      String word = number.get(i);
      boolean mayOverflow = !lane[index + 1].equals(ZERO);
      String low = carries ? "c" : "";
      if (!carries && !mayOverflow && lane[index].equals(ZERO)) {
        List<String> product = code.multiplyWide(factor, word);
        lane[index] = product.get(0);
        lane[index + 1] = product.get(1);
      } else {
        lane[index] = code.emit("mad" + low + ".lo.cc.u32", factor, word, lane[index]);
        lane[index + 1] = code.emit("madc.hi.cc.u32", factor, word, lane[index + 1]);
      }
      carries = mayOverflow;
    }
    return carries;
  }
}
