package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;

import grotto.api.circuit.Bit;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Thirty-two bits, the operand of {@link Words}. Witness computation needs only the masks, so the
 * bits themselves exist only while constraints are recorded.
 */
public final class Word {
  static final int SIZE = Integer.SIZE;

  final int value;

  /** The bits that are not constants. */
  final int variable;

  /** The bits whose value is the complement of their wire's, and the constants that are set. */
  final int flipped;

  private final Bit @Nullable [] bits;

  /** The wire of bit 0, if {@link #bits} is absent and the word was allocated contiguously. */
  private final int firstWire;

  private Word(int value, int variable, int flipped, Bit @Nullable [] bits, int firstWire) {
    this.value = value;
    this.variable = variable;
    this.flipped = flipped;
    this.bits = bits;
    this.firstWire = firstWire;
  }

  /** Returns a constant word. */
  public static Word constant(int value) {
    return untracked(value, 0, value);
  }

  /** A word whose wire indices are not tracked. */
  static Word untracked(int value, int variable, int flipped) {
    return new Word(value, variable, flipped, null, 0);
  }

  /** A word on 32 consecutive wires. */
  static Word allocated(int value, int firstWire) {
    return new Word(value, -1, 0, null, firstWire);
  }

  /** The word whose bit {@code i} is {@code source.apply(i)}, evaluated in ascending order. */
  static Word of(IntFunction<Bit> source, boolean tracked) {
    Bit[] bits = tracked ? new Bit[SIZE] : null;
    int value = 0;
    int variable = 0;
    int flipped = 0;
    for (int i = 0; i < SIZE; i++) {
      Bit bit = source.apply(i);
      value |= (bit.value() ? 1 : 0) << i;
      variable |= (bit.isConstant() ? 0 : 1) << i;
      flipped |= (bit.negated() != bit.isConstant() ? 1 : 0) << i;
      if (bits != null) {
        bits[i] = bit;
      }
    }
    return new Word(value, variable, flipped, bits, 0);
  }

  /** The word's value. */
  public int value() {
    return value;
  }

  /** Returns bit {@code i}, where bit 0 is the least significant. */
  public Bit bit(int i) {
    if (bits != null) {
      return bits[i];
    }
    checkArgument(i >= 0 && i < SIZE, "bit index must be in [0, 32): %s", i);
    boolean set = (value >>> i & 1) != 0;
    return (variable >>> i & 1) == 0
        ? Bit.constant(set)
        : new Bit(firstWire + i, (flipped >>> i & 1) != 0, set);
  }

  /** Returns the bits, least significant first. */
  public List<Bit> bits() {
    Bit[] all = new Bit[SIZE];
    Arrays.setAll(all, this::bit);
    return List.of(all);
  }

  /** Rotates towards the least significant bit. Costs no constraint. */
  public Word rotateRight(int distance) {
    if (bits != null) {
      return of(i -> bit((i + distance) & (SIZE - 1)), true);
    }
    return untracked(
        Integer.rotateRight(value, distance),
        Integer.rotateRight(variable, distance),
        Integer.rotateRight(flipped, distance));
  }

  /** Shifts towards the least significant bit, like {@code >>>}. Costs no constraint. */
  public Word shiftRight(int distance) {
    if (bits != null) {
      int by = distance & (SIZE - 1);
      return of(i -> i + by < SIZE ? bit(i + by) : Bit.FALSE, true);
    }
    return untracked(value >>> distance, variable >>> distance, flipped >>> distance);
  }
}
