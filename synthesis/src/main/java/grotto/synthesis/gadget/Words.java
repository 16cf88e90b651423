package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Operations on 32-bit words. Constraints are recorded bit by bit through {@link Gates}; a witness
 * gets the same wires a machine word at a time.
 *
 * <p>As many additions as fit in a field element share one constraint, the last of which is added
 * when {@link #compute} ends.
 */
public final class Words {
  private static final long EVEN_BITS = 0x5555_5555_5555_5555L;

  /** An addition whose constraint is pending, in which it is multiplied by 2^{@code shift}. */
  private record Addition(List<Word> operands, List<Bit> total, int shift) {}

  private final ConstraintSystem cs;
  private final boolean recording;
  private final List<Addition> pending = new ArrayList<>();
  private int pendingBits;
  private boolean ended;

  private Words(ConstraintSystem cs) {
    this.cs = cs;
    this.recording = cs.isRecordingConstraints();
  }

  /** Runs {@code computation} and returns its result. */
  public static <T> T compute(ConstraintSystem cs, Function<Words, T> computation) {
    Words words = new Words(cs);
    T result = computation.apply(words);
    words.enforcePending();
    words.ended = true;
    return result;
  }

  /** Returns the word of 32 bits, listed least significant first. */
  public Word word(List<Bit> bits) {
    checkArgument(bits.size() == Word.SIZE, "bits must have 32 elements: %s", bits.size());
    return Word.of(bits::get, recording);
  }

  /** Returns {@code a ^ b}. */
  public Word xor(Word a, Word b) {
    if (recording) {
      return Word.of(i -> Gates.xor(cs, a.bit(i), b.bit(i)), true);
    }
    int value = a.value ^ b.value;
    int flipped = a.flipped ^ b.flipped;
    int gates = a.variable & b.variable;
    cs.allocateBits(Integer.compress(value ^ flipped, gates), Integer.bitCount(gates));
    return Word.untracked(value, a.variable | b.variable, flipped);
  }

  /** Returns the bits of {@code b} where {@code a} is set, and those of {@code c} elsewhere. */
  public Word choose(Word a, Word b, Word c) {
    if (needsGates(a, b, c)) {
      return Word.of(i -> Gates.choose(cs, a.bit(i), b.bit(i), c.bit(i)), recording);
    }
    int value = (a.value & b.value) | (~a.value & c.value);
    return Word.allocated(value, cs.allocateBits(value, Word.SIZE));
  }

  /** Returns the bitwise majority. */
  public Word majority(Word a, Word b, Word c) {
    if (needsGates(a, b, c)) {
      return Word.of(i -> Gates.majority(cs, a.bit(i), b.bit(i), c.bit(i)), recording);
    }
    int both = b.value & c.value;
    int value = both | (a.value & (b.value | c.value));
    cs.allocateBits(Long.expand(value, EVEN_BITS) | Long.expand(both, ~EVEN_BITS), Long.SIZE);
    return Word.untracked(value, -1, 0);
  }

  /** Returns the sum modulo 2^32. Costs a constraint per bit, carries included. */
  public Word add(Word... operands) {
    checkState(!ended, "Words must not be used after its computation has returned");
    long total = 0;
    int variable = 0;
    for (Word operand : operands) {
      total += Integer.toUnsignedLong(operand.value);
      variable |= operand.variable;
    }
    if (variable == 0) {
      return Word.constant((int) total);
    }
    int width = Long.SIZE - Long.numberOfLeadingZeros(operands.length * 0xffff_ffffL);
    if (!recording) {
      return Word.allocated((int) total, cs.allocateBits(total, width));
    }
    List<Bit> bits = Bits.secret(cs, total, width);
    if (pendingBits + width >= Bits.capacity(cs.field())) {
      enforcePending();
    }
    pending.add(new Addition(List.of(operands), bits, pendingBits));
    pendingBits += width;
    return Word.of(bits::get, true);
  }

  /**
   * Constants change which wires a three-input gate has, so such words are processed bit by bit.
   */
  private boolean needsGates(Word a, Word b, Word c) {
    return recording || (a.variable & b.variable & c.variable) != -1;
  }

  private void enforcePending() {
    if (pending.isEmpty()) {
      return;
    }
    cs.enforceEqual(
        sum -> {
          for (Addition addition : pending) {
            for (Word operand : addition.operands) {
              for (int i = 0; i < Word.SIZE; i++) {
                sum.add(1, addition.shift + i, operand.bit(i));
              }
            }
          }
        },
        sum -> {
          for (Addition addition : pending) {
            for (int i = 0; i < addition.total.size(); i++) {
              sum.add(1, addition.shift + i, addition.total.get(i));
            }
          }
        });
    pending.clear();
    pendingBits = 0;
  }
}
