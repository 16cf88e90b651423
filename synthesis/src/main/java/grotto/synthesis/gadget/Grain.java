package grotto.synthesis.gadget;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.math.BigInteger;

/** The self-shrinking Grain LFSR that generates Poseidon's constants (eprint 2019/458, E). */
final class Grain {
  private static final int LENGTH = 80;
  private static final int PRIME_FIELD = 1;

  private final PrimeField field;

  /** Bits 0 to 63 of the register, the oldest lowest. */
  private long lowBits;

  /** Bits 64 to 79. */
  private long highBits;

  Grain(PrimeField field, int sboxCode, int width, int fullRounds, int partialRounds) {
    this.field = field;
    seed(PRIME_FIELD, 2);
    seed(sboxCode, 4);
    seed(field.bitLength(), 12);
    seed(width, 12);
    seed(fullRounds, 10);
    seed(partialRounds, 10);
    seed(-1, 30);
    for (int i = 0; i < 2 * LENGTH; i++) {
      step();
    }
  }

  /** Samples an element by rejection. */
  Element nextElement() {
    BigInteger number = nextNumber();
    while (!field.contains(number)) {
      number = nextNumber();
    }
    return field.of(number);
  }

  /** Samples one number and reduces it modulo the prime. */
  Element nextReduced() {
    return field.reduce(nextNumber());
  }

  private BigInteger nextNumber() {
    byte[] bigEndian = new byte[Math.ceilDiv(field.bitLength(), Byte.SIZE)];
    for (int i = field.bitLength() - 1; i >= 0; i--) {
      while (step() == 0) {
        step();
      }
      bigEndian[bigEndian.length - 1 - i / Byte.SIZE] |= (byte) (step() << (i % Byte.SIZE));
    }
    return new BigInteger(1, bigEndian);
  }

  private void seed(int value, int bits) {
    for (int i = bits - 1; i >= 0; i--) {
      shiftIn(value >>> i & 1);
    }
  }

  private long step() {
    long bit =
        (lowBits
                ^ lowBits >>> 13
                ^ lowBits >>> 23
                ^ lowBits >>> 38
                ^ lowBits >>> 51
                ^ lowBits >>> 62)
            & 1;
    shiftIn(bit);
    return bit;
  }

  private void shiftIn(long bit) {
    lowBits = lowBits >>> 1 | highBits << (Long.SIZE - 1);
    highBits = highBits >>> 1 | bit << (LENGTH - Long.SIZE - 1);
  }
}
