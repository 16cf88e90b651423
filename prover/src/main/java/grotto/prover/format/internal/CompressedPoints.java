package grotto.prover.format.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.field.Field;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Zcash's compressed form of BLS12-381 points: big-endian x, with three flags in the top bits. */
public final class CompressedPoints {
  private static final int COMPRESSED = 0x80;
  private static final int INFINITY = 0x40;
  private static final int LARGER_Y = 0x20;

  private CompressedPoints() {}

  static boolean hasCompressionFlag(MemorySegment bytes) {
    return bytes.byteSize() > 0 && (bytes.get(JAVA_BYTE, 0) & COMPRESSED) != 0;
  }

  static byte[] compress(Point point) {
    Point affine = point.normalized();
    byte[] xy = new BinaryWriter().points(PointArray.Layout.BIG_ENDIAN, List.of(affine)).toBytes();
    xy[0] |= (byte) (COMPRESSED | (!affine.isInfinity() && isLarger(affine.y()) ? LARGER_Y : 0));
    return Arrays.copyOf(xy, xy.length / 2);
  }

  /** Decodes a point on the curve, and accepts it only if it encodes to the same bytes. */
  static Point decompress(String name, Group group, byte[] encoded) {
    Point point = group.infinity();
    if ((encoded[0] & INFINITY) == 0) {
      Element x = decodeCoordinate(group.field(), encoded);
      Element y =
          group
              .field()
              .squareRoot(x.square().multiply(x).add(group.b()))
              .orElseThrow(() -> new BadInputException(name + " is not on the curve"));
      point = group.affine(x, isLarger(y) == ((encoded[0] & LARGER_Y) != 0) ? y : y.negate());
    }
    if (!Arrays.equals(compress(point), encoded)) {
      throw new BadInputException(name + " has wrong flags or a coordinate that is out of range");
    }
    return point;
  }

  private static Element decodeCoordinate(Field field, byte[] encoded) {
    byte[] unflagged = encoded.clone();
    unflagged[0] &= LARGER_Y - 1;
    int length = field.prime().byteLength();
    List<Element> coefficients = new ArrayList<>();
    for (int offset = unflagged.length - length; offset >= 0; offset -= length) {
      coefficients.add(field.prime().reduce(new BigInteger(1, unflagged, offset, length)));
    }
    return field.fromCoefficients(coefficients);
  }

  /** Compares y with -y, by the highest nonzero coefficient. */
  public static boolean isLarger(Element y) {
    Element top = y.coefficient(y.field().degree() - 1);
    Element coefficient = top.isZero() ? y.coefficient(0) : top;
    return coefficient.toBigInteger().compareTo(coefficient.negate().toBigInteger()) > 0;
  }
}
