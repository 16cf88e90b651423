package grotto.backend.gpu.points;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.curve.Group;
import grotto.api.internal.Endomorphism;
import grotto.api.internal.Endomorphism.Decomposition;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * The digits of {@code recode.c}: a representative of every non-zero residue of the Eisenstein
 * integers modulo 8, each a unit times one of eleven table entries. Entry 0 is 1.
 */
final class DigitSet {
  /** The number of leading entries that are not divisible by 2; sliding windows use no others. */
  static final int ODD_ENTRY_COUNT = 8;

  /** The Eisenstein integer a + b·λ. */
  record Value(int a, int b) {
    Value add(Value other) {
      return new Value(a + other.a, b + other.b);
    }

    int residue() {
      return (a & 7) << 3 | (b & 7);
    }
  }

  /** The value ±λ^rotation times a table entry. */
  record Digit(int entry, int rotation, boolean negative) {
    /** Returns the byte that {@code signed_digits.h} decodes. */
    int encode() {
      return (entry + 1) << 3 | rotation << 1 | (negative ? 1 : 0);
    }
  }

  /** An entry as the sum of an earlier entry and a digit of an earlier entry. */
  record Addition(int entry, Digit addend) {}

  private static final List<Value> ENTRIES =
      List.of(
          new Value(1, 0),
          new Value(2, 1),
          new Value(3, 1),
          new Value(3, 2),
          new Value(3, 0),
          new Value(4, 1),
          new Value(4, 3),
          new Value(5, 2),
          new Value(2, 0),
          new Value(4, 2),
          new Value(4, 0));

  /** The number of entries in a full table. */
  static final int ENTRY_COUNT = ENTRIES.size();

  private static final int RESIDUE_COUNT = 64;
  private static final int LATTICE_ELEMENTS = 6;
  private static final List<Digit> DIGITS = listDigits();

  private DigitSet() {}

  /** Returns the addition that computes {@code entry}, which is at least 1. */
  static Addition findAddition(int entry) {
    for (int earlier = 0; earlier < entry; earlier++) {
      for (Digit digit : DIGITS) {
        if (digit.entry < entry
            && ENTRIES.get(earlier).add(evaluate(digit)).equals(ENTRIES.get(entry))) {
          return new Addition(earlier, digit);
        }
      }
    }
    throw new IllegalArgumentException("entry is not a sum of earlier entries: " + entry);
  }

  /** Returns the {@code constants} of {@code recode_scalars} for the scalars of {@code group}. */
  static MemorySegment encodeConstants(Group group) {
    ByteBuffer bytes =
        ByteBuffer.allocate(LATTICE_ELEMENTS * SCALAR_BYTES + RESIDUE_COUNT * Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN);
    List<Decomposition> basis = Endomorphism.of(group).basis();
    // The multiple of basis vector v to subtract from k is k·numerators[v]/r, rounded.
    List<BigInteger> numerators = List.of(basis.get(1).k2(), basis.get(0).k2().negate());
    for (BigInteger numerator : numerators) {
      BigInteger scaled = numerator.abs().shiftLeft(Byte.SIZE * SCALAR_BYTES);
      putInteger(bytes, scaled.divide(group.curve().fr().modulus()));
    }
    for (int v = 0; v < basis.size(); v++) {
      BigInteger sign = BigInteger.valueOf(numerators.get(v).signum());
      putInteger(bytes, basis.get(v).k1().multiply(sign));
      putInteger(bytes, basis.get(v).k2().multiply(sign));
    }
    for (Digit digit : DIGITS) {
      Value value = evaluate(digit);
      bytes.putInt(
          bytes.position() + value.residue() * Integer.BYTES,
          digit.encode() | (value.a & 0xff) << 8 | (value.b & 0xff) << 16);
    }
    return MemorySegment.ofArray(bytes.array());
  }

  private static Value evaluate(Digit digit) {
    Value value = ENTRIES.get(digit.entry);
    for (int i = 0; i < digit.rotation; i++) {
      value = new Value(-value.b, value.a - value.b);
    }
    return digit.negative ? new Value(-value.a, -value.b) : value;
  }

  private static List<Digit> listDigits() {
    List<Digit> digits = new ArrayList<>();
    for (int entry = 0; entry < ENTRIES.size(); entry++) {
      for (int unit = 0; unit < 6; unit++) {
        digits.add(new Digit(entry, unit / 2, unit % 2 == 1));
      }
    }
    return List.copyOf(digits);
  }

  private static void putInteger(ByteBuffer bytes, BigInteger value) {
    for (int bit = 0; bit < Byte.SIZE * SCALAR_BYTES; bit += Long.SIZE) {
      bytes.putLong(value.shiftRight(bit).longValue());
    }
  }
}
