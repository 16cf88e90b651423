package grotto.synthesis;

import static com.google.common.base.Preconditions.checkArgument;
import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;

/** Deduplicates the coefficients of a shape being recorded. A lookup does not allocate. */
final class CoefficientDictionary {
  /** The index of 0, which follows the two that every shape starts with. No term refers to it. */
  static final int ZERO = 2;

  private static final int ABSENT = -1;

  private final PrimeField field;
  private final int width;
  private final long[] scratch;

  /** For each shift, the indices of 2^shift and of its negative. */
  private final int[] powers;

  private long[] slots;
  private int size;

  /** An open-addressed table of indices, at most half full. */
  private int[] table = newEmptyTable(16);

  CoefficientDictionary(PrimeField field) {
    this.field = field;
    width = field.limbCount();
    scratch = new long[2 * width];
    powers = newEmptyTable(2 * field.bitLength());
    slots = new long[table.length / 2 * width];
    indexOf(field.one());
    indexOf(field.one().negate());
    indexOf(field.zero());
  }

  /** The coefficients as field slots, valid until the next lookup. */
  long[] slots() {
    return slots;
  }

  int indexOf(Element value) {
    value.copyTo(scratch, 0);
    return indexOf(scratch, 0);
  }

  /** Returns the index of {@code factor * 2^shift}. */
  int indexOf(long factor, int shift) {
    checkArgument(
        shift >= 0 && shift < field.bitLength(),
        "shift must be in [0, %s): %s",
        field.bitLength(),
        shift);
    if (factor == 1 || factor == -1) {
      return indexOfPower(shift, factor < 0);
    }
    Arrays.fill(scratch, 0, width, 0);
    // Math.abs returns Long.MIN_VALUE unchanged, which is the correct unsigned magnitude.
    for (long rest = Math.abs(factor); rest != 0; rest &= rest - 1) {
      int index = indexOfPower(Long.numberOfTrailingZeros(rest), factor < 0);
      field.add(scratch, 0, scratch, 0, slots, index * width);
    }
    if (shift > 0) {
      int index = indexOfPower(shift, false);
      field.multiply(scratch, 0, scratch, 0, slots, index * width);
    }
    return indexOf(scratch, 0);
  }

  private int indexOfPower(int shift, boolean negative) {
    int offset = 2 * shift + (negative ? 1 : 0);
    if (powers[offset] == ABSENT) {
      field.reduce(BigInteger.valueOf(negative ? -1 : 1).shiftLeft(shift)).copyTo(scratch, width);
      powers[offset] = indexOf(scratch, width);
    }
    return powers[offset];
  }

  /** Returns the index of the value in a slot, adding it if it is new. */
  int indexOf(long[] values, int offset) {
    int bucket = findBucket(values, offset);
    if (table[bucket] != ABSENT) {
      return table[bucket];
    }
    System.arraycopy(values, offset, slots, size * width, width);
    table[bucket] = size++;
    if (2 * size == table.length) {
      slots = Arrays.copyOf(slots, 2 * slots.length);
      table = newEmptyTable(2 * table.length);
      for (int index = 0; index < size; index++) {
        table[findBucket(slots, index * width)] = index;
      }
    }
    return size - 1;
  }

  private int findBucket(long[] values, int offset) {
    int mask = table.length - 1;
    int bucket = Long.hashCode(values[offset] + values[offset + 2]) & mask;
    while (table[bucket] != ABSENT && !entryEquals(table[bucket], values, offset)) {
      bucket = (bucket + 1) & mask;
    }
    return bucket;
  }

  private boolean entryEquals(int index, long[] values, int offset) {
    return Arrays.equals(slots, index * width, (index + 1) * width, values, offset, offset + width);
  }

  MemorySegment toScalars() {
    MemorySegment scalars = Arena.ofAuto().allocate((long) size * SCALAR_BYTES, Long.BYTES);
    for (int index = 0; index < size; index++) {
      field.write(scalars, (long) index * SCALAR_BYTES, slots, index * width);
    }
    return scalars;
  }

  private static int[] newEmptyTable(int length) {
    int[] entries = new int[length];
    Arrays.fill(entries, ABSENT);
    return entries;
  }
}
