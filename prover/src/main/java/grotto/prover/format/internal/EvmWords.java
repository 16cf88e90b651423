package grotto.prover.format.internal;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.api.field.PrimeField;
import grotto.prover.groth16.Proof;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Points as the 256-bit words that the EVM's precompiles take: x, then y, and zeros for infinity.
 * On BN254 (EIP-197) a coefficient is one word and c1 precedes c0. On BLS12-381 (EIP-2537) a
 * coefficient is two words, the high one first, and c0 precedes c1.
 */
public final class EvmWords {
  private static final int WORD_BITS = 256;

  private EvmWords() {}

  /** Returns the number of words in a proof. */
  public static int getWordCount(Curve curve) {
    return 8 * getWordsPerCoefficient(curve.fq());
  }

  /** Encodes a point of G1 or G2. */
  public static List<BigInteger> encode(Point point) {
    Field field = point.group().field();
    Point affine = point.normalized();
    List<BigInteger> words = new ArrayList<>();
    for (Element coordinate :
        affine.isInfinity()
            ? List.of(field.zero(), field.zero())
            : List.of(affine.x(), affine.y())) {
      List<Element> coefficients = new ArrayList<>();
      for (int k = 0; k < field.degree(); k++) {
        coefficients.add(coordinate.coefficient(k));
      }
      for (Element coefficient : reorder(coefficients, point.group())) {
        for (int k = getWordsPerCoefficient(field.prime()) - 1; k >= 0; k--) {
          BigInteger shifted = coefficient.toBigInteger().shiftRight(k * WORD_BITS);
          words.add(shifted.mod(BigInteger.ONE.shiftLeft(WORD_BITS)));
        }
      }
    }
    return words;
  }

  /** Decodes and checks A, B and C from {@link #getWordCount} words. */
  public static Proof decode(List<Json> words, Curve curve) {
    if (words.size() != getWordCount(curve)) {
      throw new BadInputException(
          "the proof has %s words, expected %s on %s"
              .formatted(words.size(), getWordCount(curve), curve));
    }
    Iterator<Json> in = words.iterator();
    Point a = readPoint(in, curve.g1());
    Point b = readPoint(in, curve.g2());
    rejectSwappedCoefficients("B", b, "not the order that the EVM takes");
    return new Proof(a, b, readPoint(in, curve.g1()));
  }

  /** Rejects a point that would be on the curve with c0 and c1 exchanged, naming that cause. */
  static void rejectSwappedCoefficients(String name, Point point, String explanation) {
    if (!point.isOnCurve() && point.group().affine(swap(point.x()), swap(point.y())).isOnCurve()) {
      throw new BadInputException(
          "the proof's point %s is not on the curve: the halves of each coordinate are swapped, which is %s"
              .formatted(name, explanation));
    }
  }

  private static Element swap(Element value) {
    return value.field().fromCoefficients(List.of(value.coefficient(1), value.coefficient(0)));
  }

  private static Point readPoint(Iterator<Json> in, Group group) {
    Element x = readCoordinate(in, group);
    Element y = readCoordinate(in, group);
    return x.isZero() && y.isZero() ? group.infinity() : group.affine(x, y);
  }

  private static Element readCoordinate(Iterator<Json> in, Group group) {
    PrimeField fq = group.field().prime();
    List<Element> coefficients = new ArrayList<>();
    while (coefficients.size() < group.field().degree()) {
      BigInteger value = BigInteger.ZERO;
      for (int k = 0; k < getWordsPerCoefficient(fq); k++) {
        Json word = in.next();
        BigInteger integer = word.toInteger();
        value = value.shiftLeft(WORD_BITS).add(integer);
        if (integer.signum() < 0 || integer.bitLength() > WORD_BITS || !fq.contains(value)) {
          throw word.newOutOfRangeException();
        }
      }
      coefficients.add(fq.of(value));
    }
    return group.field().fromCoefficients(reorder(coefficients, group));
  }

  private static List<Element> reorder(List<Element> coefficients, Group group) {
    return group.curve() == Curve.BN254 ? coefficients.reversed() : coefficients;
  }

  private static int getWordsPerCoefficient(PrimeField field) {
    return Math.ceilDiv(field.bitLength(), WORD_BITS);
  }
}
