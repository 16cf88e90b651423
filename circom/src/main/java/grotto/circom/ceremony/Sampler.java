package grotto.circom.ceremony;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.api.field.PrimeField;
import grotto.prover.format.internal.CompressedPoints;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/**
 * Draws field elements and points from a ChaCha20 key stream. The order and use of the stream's
 * words are part of the transcript format: snarkjs must draw the same values from a seed.
 */
final class Sampler {
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final BigInteger BLS12_381_G2_COFACTOR =
      new BigInteger(
          "5d543a95414e7f1091d50792876a202cd91de4547085abaa68a205b2e5a7ddfa"
              + "628f1cb4d9e82ef21537e293a6691ae1616ec6e786f0c70cf1c38e31c7238e5",
          16);

  private final ChaCha7539Engine keyStream = new ChaCha7539Engine();

  /** The key is the first eight big-endian words of {@code seed}. */
  Sampler(byte[] seed) {
    byte[] key = new byte[KEY_BYTES];
    for (int i = 0; i < KEY_BYTES; i++) {
      key[i] = seed[i ^ 3];
    }
    keyStream.init(true, new ParametersWithIV(new KeyParameter(key), new byte[NONCE_BYTES]));
  }

  /** Returns a sampler seeded by {@link SecureRandom} and {@code entropy}; either suffices. */
  static Sampler createRandom(String entropy) {
    byte[] random = new byte[TranscriptHasher.HASH_BYTES];
    new SecureRandom().nextBytes(random);
    return new Sampler(
        new TranscriptHasher().addBytes(random).addBytes(entropy.getBytes(UTF_8)).finish());
  }

  byte[] nextBytes(int length) {
    byte[] bytes = new byte[length];
    keyStream.processBytes(bytes, 0, length, bytes, 0);
    return bytes;
  }

  /** Draws an integer below the prime by rejection, and interprets it as a Montgomery form. */
  Element nextElement(PrimeField field) {
    int radixBits = field.byteLength() * Byte.SIZE;
    BigInteger value;
    do {
      value = BigInteger.ZERO;
      // The 64-bit limbs ascend, but each draws its high word first.
      for (int shift = 0; shift < radixBits; shift += Integer.SIZE) {
        value = value.or(BigInteger.valueOf(nextWord()).shiftLeft(shift ^ Integer.SIZE));
      }
      value = value.mod(BigInteger.ONE.shiftLeft(field.bitLength()));
    } while (!field.contains(value));
    return field.of(value).multiply(field.of(2).pow(-radixBits));
  }

  /** Draws a point of the prime-order subgroup whose discrete logarithm is unknown. */
  Point nextPoint(Group group) {
    Field field = group.field();
    while (true) {
      List<Element> coefficients = new ArrayList<>();
      while (coefficients.size() < field.degree()) {
        coefficients.add(nextElement(field.prime()));
      }
      Element x = field.fromCoefficients(coefficients);
      boolean selectsLarger = (nextWord() & 1) == 1;
      Optional<Element> root = field.squareRoot(x.square().multiply(x).add(group.b()));
      if (root.isPresent()) {
        Element y = root.get();
        return group
            .affine(x, CompressedPoints.isLarger(y) == selectsLarger ? y : y.negate())
            .multiply(computeCofactor(group))
            .normalized();
      }
    }
  }

  private long nextWord() {
    return Integer.toUnsignedLong(
        ByteBuffer.wrap(nextBytes(Integer.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getInt());
  }

  private static BigInteger computeCofactor(Group group) {
    Curve curve = group.curve();
    BigInteger q = curve.fq().modulus();
    BigInteger r = curve.fr().modulus();
    boolean isG1 = group == curve.g1();
    return switch (curve) {
      case BN254 -> isG1 ? BigInteger.ONE : q.shiftLeft(1).subtract(r);
      case BLS12_381 -> isG1 ? q.subtract(curve.seed()).divide(r) : BLS12_381_G2_COFACTOR;
    };
  }
}
