package grotto.circom.ceremony;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;

import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.prover.format.internal.BinaryWriter;
import java.math.BigInteger;
import java.util.List;

/**
 * The last H point of snarkjs's circuit hash, when a domain above 2^14 has the full size of the
 * {@code .ptau}. That point is τ^(2n-1) - τ^(n-1), but the file ends its powers at τ^(2n-2), so
 * snarkjs reads the next section's first bytes as coordinates. They are neither reduced nor on the
 * curve, and the hash of every such key depends on how fixed-width Montgomery arithmetic wraps on
 * them in the formula mmadd-2007-bl. The value enters only the hash.
 */
final class OverreadPoint {
  private final BigInteger modulus;
  private final BigInteger radix;
  private final BigInteger negatedInverse;
  private final PrimeField fq;

  private OverreadPoint(PrimeField fq) {
    this.fq = fq;
    modulus = fq.modulus();
    radix = BigInteger.ONE.shiftLeft(fq.byteLength() * Byte.SIZE);
    negatedInverse = modulus.negate().modInverse(radix);
  }

  static Point compute(PtauFile ptau) {
    Point low = ptau.getPowers(PtauFile.Series.TAU_G1).getPoint((1L << ptau.power) - 1);
    byte[] negated = new BinaryWriter().points(MONTGOMERY, List.of(low.negate())).toBytes();
    return new OverreadPoint(ptau.curve.fq())
        .addPoints(low.group(), ptau.readAfterTauG1(), negated);
  }

  private Point addPoints(Group group, byte[] first, byte[] second) {
    BigInteger x1 = readCoordinate(first, 0);
    BigInteger y1 = readCoordinate(first, 1);
    BigInteger h = subtract(readCoordinate(second, 0), x1);
    BigInteger r = twice(subtract(readCoordinate(second, 1), y1));
    BigInteger i = twice(twice(multiply(h, h)));
    BigInteger j = multiply(h, i);
    BigInteger v = multiply(x1, i);
    BigInteger x3 = subtract(subtract(multiply(r, r), j), twice(v));
    BigInteger y3 = subtract(multiply(subtract(v, x3), r), twice(multiply(y1, j)));
    return group.jacobian(toElement(x3), toElement(y3), toElement(twice(h)));
  }

  private BigInteger readCoordinate(byte[] point, int index) {
    byte[] bigEndian = new byte[fq.byteLength()];
    for (int i = 0; i < bigEndian.length; i++) {
      bigEndian[i] = point[(index + 1) * bigEndian.length - 1 - i];
    }
    return new BigInteger(1, bigEndian);
  }

  private BigInteger subtract(BigInteger a, BigInteger b) {
    BigInteger difference = a.subtract(b);
    return (difference.signum() < 0 ? difference.add(modulus) : difference).mod(radix);
  }

  private BigInteger twice(BigInteger a) {
    return reduceOnce(a.shiftLeft(1));
  }

  private BigInteger multiply(BigInteger a, BigInteger b) {
    BigInteger product = a.multiply(b);
    BigInteger quotient = product.multiply(negatedInverse).mod(radix);
    return reduceOnce(product.add(quotient.multiply(modulus)).divide(radix));
  }

  private BigInteger reduceOnce(BigInteger a) {
    return (a.compareTo(modulus) >= 0 ? a.subtract(modulus) : a).mod(radix);
  }

  private Element toElement(BigInteger montgomeryForm) {
    return fq.reduce(montgomeryForm).multiply(fq.reduce(radix).inverse());
  }
}
