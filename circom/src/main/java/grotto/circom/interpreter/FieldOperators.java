package grotto.circom.interpreter;

import static grotto.circom.interpreter.Elements.LIMBS;
import static grotto.circom.interpreter.Elements.MONTGOMERY;
import static grotto.circom.interpreter.Elements.NORMAL;
import static grotto.circom.interpreter.Elements.SHORT_MONTGOMERY;
import static grotto.circom.interpreter.Elements.TAG;
import static grotto.circom.interpreter.Elements.isShort;
import static grotto.circom.interpreter.Elements.isZero;
import static grotto.circom.interpreter.Elements.setShort;
import static grotto.circom.interpreter.Elements.tagNormal;

import java.math.BigInteger;

/**
 * circom's operators on {@link Elements}. Each gives the value that circom's routine gives, but may
 * choose another form for it: small results become short, so that bits and indices stay cheap. Like
 * circom's, an operator may change the form of its operands. Immutable.
 */
final class FieldOperators {
  // Word indices of scratch limbs, which circom's own division routine would use.
  private static final int LEFT = 160 / Integer.BYTES;
  private static final int RIGHT = LEFT + Limbs.COUNT;
  private static final int PRODUCT = RIGHT + Limbs.COUNT;

  private final BigInteger prime;
  private final int primeBits;
  private final ModularArithmetic modular;

  FieldOperators(BigInteger prime) {
    this.prime = prime;
    primeBits = prime.bitLength();
    modular = new ModularArithmetic(prime);
  }

  /** Applies an operator to short values. Returns no int if {@link #apply} must decide. */
  static long tryApplyToShorts(int operator, long a, long b) {
    if (operator == Instructions.EQUAL) {
      return a == b ? 1 : 0;
    }
    if ((a | b) < 0) {
      return Long.MAX_VALUE;
    }
    return switch (operator) {
      case Instructions.SHIFT_RIGHT -> a >> Math.min(b, Integer.SIZE);
      case Instructions.SHIFT_LEFT -> a << Math.min(b, Integer.SIZE);
      case Instructions.AND -> a & b;
      case Instructions.OR -> a | b;
      case Instructions.XOR -> a ^ b;
      case Instructions.QUOTIENT -> a / b;
      case Instructions.REMAINDER -> a % b;
      default -> Long.MAX_VALUE;
    };
  }

  /** Applies one of the field operators in {@link Instructions}, to elements of any form. */
  void apply(int operator, int[] words, int result, int a, int b) {
    switch (operator) {
      case Instructions.ADD, Instructions.SUBTRACT -> addOrSubtract(operator, words, result, a, b);
      case Instructions.MULTIPLY -> multiply(words, result, a, b);
      case Instructions.SHIFT_RIGHT, Instructions.SHIFT_LEFT ->
          shift(operator == Instructions.SHIFT_LEFT, words, result, a, b);
      case Instructions.AND, Instructions.OR, Instructions.XOR, Instructions.NOT ->
          applyBitwise(operator, words, result, a, b);
      case Instructions.QUOTIENT, Instructions.REMAINDER ->
          divideIntegers(operator == Instructions.QUOTIENT, words, result, a, b);
      case Instructions.DIVIDE -> divide(words, result, a, b);
      case Instructions.POWER -> power(words, result, a, b);
      case Instructions.NEGATE -> negate(words, result, a);
      default -> setShort(words, result, test(operator, words, a, b) ? 1 : 0);
    }
  }

  private boolean test(int operator, int[] words, int a, int b) {
    return switch (operator) {
      case Instructions.EQUAL -> areEqual(words, a, b);
      case Instructions.NOT_EQUAL -> !areEqual(words, a, b);
      case Instructions.LESS -> compare(words, a, b) < 0;
      case Instructions.LESS_OR_EQUAL -> compare(words, a, b) <= 0;
      case Instructions.GREATER -> compare(words, a, b) > 0;
      case Instructions.GREATER_OR_EQUAL -> compare(words, a, b) >= 0;
      case Instructions.LOGICAL_AND -> !isZero(words, a) && !isZero(words, b);
      case Instructions.LOGICAL_OR -> !isZero(words, a) || !isZero(words, b);
      case Instructions.LOGICAL_NOT -> isZero(words, a);
      default -> throw new IllegalArgumentException("not a field operator: " + operator);
    };
  }

  /** Returns the low 32 bits of the element, read as signed: above half the prime is negative. */
  int toInt(int[] words, int a) {
    if (isShort(words, a)) {
      return words[a];
    }

    int x = loadNormal(words, a, LEFT);
    return words[x] - (isNegative(words, x) ? words[ModularArithmetic.PRIME] : 0);
  }

  void toLongNormal(int[] words, int a) {
    loadNormal(words, a, a + LIMBS);
    words[a + TAG] = NORMAL;
  }

  boolean areEqual(int[] words, int a, int b) {
    if (words[a + TAG] == MONTGOMERY && words[b + TAG] == MONTGOMERY) {
      return Limbs.compare(words, a + LIMBS, b + LIMBS) == 0;
    }
    return compare(words, a, b) == 0;
  }

  private int compare(int[] words, int a, int b) {
    if (isShort(words, a) && isShort(words, b)) {
      return Integer.compare(words[a], words[b]);
    }
    int x = loadNormal(words, a, LEFT);
    int y = loadNormal(words, b, RIGHT);
    int bySign = Boolean.compare(isNegative(words, y), isNegative(words, x));
    return bySign != 0 ? bySign : Limbs.compare(words, x, y);
  }

  private static boolean isNegative(int[] words, int limbs) {
    return Limbs.compare(words, limbs, ModularArithmetic.HALF_PRIME) > 0;
  }

  /** Returns the index of the limbs of an element's normal form; a short one's go to scratch. */
  private int loadNormal(int[] words, int a, int scratch) {
    if (words[a + TAG] == MONTGOMERY) {
      modular.fromMontgomery(words, a + LIMBS);
      words[a + TAG] = NORMAL;
    }
    return load(words, a, scratch);
  }

  /** Like {@link #loadNormal}, but leaves a long element in its form. */
  private static int load(int[] words, int a, int scratch) {
    if (isShort(words, a)) {
      ModularArithmetic.setSigned(words, scratch, words[a]);
      return scratch;
    }
    return a + LIMBS;
  }

  /** Returns the index of the limbs of an element's Montgomery form. */
  private int loadMontgomery(int[] words, int a) {
    if ((words[a + TAG] & SHORT_MONTGOMERY) == 0) {
      modular.toMontgomery(words, load(words, a, a + LIMBS));
      words[a + TAG] |= SHORT_MONTGOMERY;
    }
    return a + LIMBS;
  }

  private void addOrSubtract(int operator, int[] words, int result, int a, int b) {
    boolean isAddition = operator == Instructions.ADD;
    if (isShort(words, b) && words[b] == 0) {
      Elements.copy(words, result, a);
      return;
    }
    if (isAddition && isShort(words, a) && words[a] == 0) {
      Elements.copy(words, result, b);
      return;
    }
    boolean inMontgomery = prefersMontgomery(words, a, b) || prefersMontgomery(words, b, a);
    int x = inMontgomery ? loadMontgomery(words, a) : loadNormal(words, a, LEFT);
    int y = inMontgomery ? loadMontgomery(words, b) : loadNormal(words, b, RIGHT);
    if (isAddition) {
      ModularArithmetic.add(words, result + LIMBS, x, y);
    } else {
      ModularArithmetic.subtract(words, result + LIMBS, x, y);
    }
    tagResult(words, result, inMontgomery);
  }

  /** A normal value with leading zeros suggests integer arithmetic, which stays in normal form. */
  private static boolean prefersMontgomery(int[] words, int a, int other) {
    return words[a + TAG] == MONTGOMERY
        && (words[other + TAG] != NORMAL || words[other + LIMBS + Limbs.COUNT - 1] != 0);
  }

  private static void tagResult(int[] words, int result, boolean inMontgomery) {
    if (inMontgomery) {
      words[result + TAG] = MONTGOMERY;
    } else {
      tagNormal(words, result);
    }
  }

  private void negate(int[] words, int result, int a) {
    if (isShort(words, a) && words[a] != Integer.MIN_VALUE) {
      setShort(words, result, -words[a]);
      return;
    }
    ModularArithmetic.subtract(words, result + LIMBS, ModularArithmetic.ZERO, load(words, a, LEFT));
    tagResult(words, result, words[a + TAG] == MONTGOMERY);
  }

  private void multiply(int[] words, int result, int a, int b) {
    if (tryMultiplyByBit(words, result, a, b) || tryMultiplyByBit(words, result, b, a)) {
      return;
    }
    boolean aInMontgomery = words[a + TAG] == MONTGOMERY;
    boolean bInMontgomery = words[b + TAG] == MONTGOMERY;
    int x = load(words, a, LEFT);
    int y = load(words, b, RIGHT);
    if (aInMontgomery || bInMontgomery) {
      modular.multiply(words, result + LIMBS, x, y);
      tagResult(words, result, aInMontgomery && bInMontgomery);
      return;
    }
    int xBits = Limbs.bitLength(words, x);
    int yBits = Limbs.bitLength(words, y);
    if (xBits + yBits < primeBits) {
      Limbs.multiply(words, PRODUCT, x, (xBits + 31) >> 5, y, (yBits + 31) >> 5);
      Limbs.copy(words, result + LIMBS, PRODUCT);
      tagNormal(words, result);
    } else {
      modular.multiply(words, PRODUCT, x, y);
      modular.multiply(words, result + LIMBS, PRODUCT, ModularArithmetic.R_CUBED);
      words[result + TAG] = MONTGOMERY;
    }
  }

  private static boolean tryMultiplyByBit(int[] words, int result, int bit, int other) {
    if (!isShort(words, bit) || (words[bit] & ~1) != 0) {
      return false;
    }
    Elements.copy(words, result, words[bit] == 0 ? bit : other);
    return true;
  }

  /** A negative distance reverses the direction, and one of the prime's length or more gives 0. */
  private void shift(boolean isLeft, int[] words, int result, int a, int b) {
    int distance = toInt(words, b);
    if (!isShort(words, b)) {
      ModularArithmetic.setSigned(words, LEFT, distance);
      if (Limbs.compare(words, LEFT, b + LIMBS) != 0) {
        distance = primeBits;
      }
    }
    if (distance >= primeBits || distance <= -primeBits) {
      setShort(words, result, 0);
      return;
    }
    int x = loadNormal(words, a, LEFT);
    if (isLeft == (distance >= 0)) {
      Limbs.shiftLeft(words, result + LIMBS, x, Math.abs(distance));
      truncateAndReduce(words, result);
    } else {
      Limbs.shiftRight(words, result + LIMBS, x, Math.abs(distance));
      tagNormal(words, result);
    }
  }

  private void applyBitwise(int operator, int[] words, int result, int a, int b) {
    int x = loadNormal(words, a, LEFT);
    if (operator == Instructions.AND && isShort(words, b) && words[b] >= 0) {
      setShort(words, result, words[x] & words[b]);
      return;
    }
    int y = loadNormal(words, b, RIGHT);
    for (int i = 0; i < Limbs.COUNT; i++) {
      words[result + LIMBS + i] =
          switch (operator) {
            case Instructions.AND -> words[x + i] & words[y + i];
            case Instructions.OR -> words[x + i] | words[y + i];
            case Instructions.XOR -> words[x + i] ^ words[y + i];
            default -> ~words[x + i];
          };
    }
    truncateAndReduce(words, result);
  }

  /** Keeps as many bits of a result as the prime has, then reduces it. */
  private void truncateAndReduce(int[] words, int result) {
    words[result + LIMBS + Limbs.COUNT - 1] &= -1 >>> (Limbs.COUNT * Integer.SIZE - primeBits);
    ModularArithmetic.reduceOnce(words, result + LIMBS);
    tagNormal(words, result);
  }

  private void divideIntegers(boolean isQuotient, int[] words, int result, int a, int b) {
    int x = loadNormal(words, a, LEFT);
    int y = loadNormal(words, b, RIGHT);
    int log = Limbs.findExactLog2(words, y);
    if (log < 0) {
      BigInteger dividend = Limbs.toBigInteger(words, x);
      BigInteger divisor = Limbs.toBigInteger(words, y);
      setValue(words, result, isQuotient ? dividend.divide(divisor) : dividend.remainder(divisor));
      return;
    }
    Limbs.shiftRight(words, PRODUCT, x, log);
    if (isQuotient) {
      Limbs.copy(words, result + LIMBS, PRODUCT);
    } else {
      Limbs.shiftLeft(words, PRODUCT, PRODUCT, log);
      Limbs.subtract(words, result + LIMBS, x, PRODUCT);
    }
    tagNormal(words, result);
  }

  /** In circom the inverse of zero is zero. */
  private void divide(int[] words, int result, int a, int b) {
    BigInteger divisor = getValue(words, b);
    BigInteger inverse = divisor.signum() == 0 ? divisor : divisor.modInverse(prime);
    setValue(words, result, getValue(words, a).multiply(inverse).mod(prime));
  }

  private void power(int[] words, int result, int a, int b) {
    BigInteger exponent = getValue(words, b);
    // When both operands are one variable, circom's routine converts the exponent to normal form
    // in place and then reads it as the base's Montgomery form. The witness must equal circom's.
    if (a == b) {
      modular.multiply(words, PRODUCT, loadNormal(words, a, LEFT), ModularArithmetic.ONE);
    }
    BigInteger base = a == b ? Limbs.toBigInteger(words, PRODUCT) : getValue(words, a);
    boolean isBelowPrime =
        exponent.bitLength() <= Byte.SIZE && base.bitLength() * exponent.intValue() < primeBits;
    setValue(
        words, result, isBelowPrime ? base.pow(exponent.intValue()) : base.modPow(exponent, prime));
  }

  private BigInteger getValue(int[] words, int a) {
    return Limbs.toBigInteger(words, loadNormal(words, a, LEFT));
  }

  private static void setValue(int[] words, int result, BigInteger value) {
    Limbs.set(words, result + LIMBS, value);
    tagNormal(words, result);
  }
}
