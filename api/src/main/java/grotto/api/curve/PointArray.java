package grotto.api.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.api.field.PrimeField;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * Uncompressed affine points, back to back in memory that may be a mapped file and need not be
 * aligned. Simple backends use {@link #get} and {@link #set}; fast ones work on the bytes.
 */
public record PointArray(Group group, Layout layout, MemorySegment bytes) {
  /** How a point is written. In both layouts x comes before y. */
  public enum Layout {
    /**
     * Little-endian coefficients, c0 before c1, each multiplied by 2^(8·bytes) modulo q. Infinity
     * is all zeros.
     */
    MONTGOMERY,
    /**
     * Big-endian plain coefficients, c1 before c0. Infinity is the byte 0x40, then zeros; no other
     * flag is allowed.
     */
    BIG_ENDIAN
  }

  private static final byte INFINITY_FLAG = 0x40;
  private static final List<Element> RADIX =
      Arrays.stream(Curve.values())
          .map(curve -> curve.fq().reduce(BigInteger.ONE.shiftLeft(8 * curve.fq().byteLength())))
          .toList();
  private static final List<Element> INVERSE_RADIX = RADIX.stream().map(Element::inverse).toList();

  public PointArray {
    if (bytes.byteSize() % group.pointBytes() != 0) {
      throw new IllegalArgumentException(
          "bytes has size %s, expected a multiple of %s"
              .formatted(bytes.byteSize(), group.pointBytes()));
    }
  }

  /** Allocates {@code size} points. */
  public static PointArray allocate(
      Group group, Layout layout, long size, SegmentAllocator memory) {
    return new PointArray(group, layout, memory.allocate(size * group.pointBytes(), Long.BYTES));
  }

  /** Returns the number of points. */
  public long size() {
    return bytes.byteSize() / group.pointBytes();
  }

  /** Returns a view of {@code size} points, starting at {@code from}. */
  public PointArray slice(long from, long size) {
    int stride = group.pointBytes();
    return new PointArray(group, layout, bytes.asSlice(from * stride, size * stride));
  }

  /**
   * Decodes a point and checks that it is on the curve, though not that it is in the subgroup.
   *
   * @throws InvalidPointException if it is not, or if a coefficient is not below q
   */
  public Point get(long index) {
    byte[] encoded = slice(index, 1).bytes.toArray(JAVA_BYTE);
    if (Arrays.equals(encoded, infinity())) {
      return group.infinity();
    }
    MemorySegment littleEndian = MemorySegment.ofArray(reorder(encoded));
    Field field = group.field();
    PrimeField fq = field.prime();
    long[] xy = new long[2 * field.limbCount()];
    long[] factor = new long[fq.limbCount()];
    factor(INVERSE_RADIX).copyTo(factor, 0);
    for (int k = 0; k < 2 * field.degree(); k++) {
      if (!fq.read(xy, k * fq.limbCount(), littleEndian, (long) k * fq.byteLength())) {
        throw new InvalidPointException(index);
      }
      fq.multiply(xy, k * fq.limbCount(), xy, k * fq.limbCount(), factor, 0);
    }
    Point point = group.affine(field.element(xy, 0), field.element(xy, field.limbCount()));
    if (!point.isOnCurve()) {
      throw new InvalidPointException(index);
    }
    return point;
  }

  /** Encodes a point. */
  public void set(long index, Point point) {
    byte[] encoded = infinity();
    if (!point.isInfinity()) {
      Point affine = point.normalized();
      PrimeField fq = group.field().prime();
      int degree = group.field().degree();
      for (int k = 0; k < 2 * degree; k++) {
        Element coefficient = (k < degree ? affine.x() : affine.y()).coefficient(k % degree);
        long offset = (long) k * fq.byteLength();
        fq.write(MemorySegment.ofArray(encoded), offset, coefficient.multiply(factor(RADIX)));
      }
      encoded = reorder(encoded);
    }
    slice(index, 1).bytes.copyFrom(MemorySegment.ofArray(encoded));
  }

  @SuppressWarnings("EnumOrdinal") // The tables are built from Curve.values().
  private Element factor(List<Element> byCurve) {
    return layout == Layout.MONTGOMERY
        ? byCurve.get(group.curve().ordinal())
        : group.field().prime().one();
  }

  private byte[] infinity() {
    byte[] encoded = new byte[group.pointBytes()];
    encoded[0] = layout == Layout.BIG_ENDIAN ? INFINITY_FLAG : 0;
    return encoded;
  }

  /** Reversing a whole coordinate turns the byte order and the order of c0 and c1 together. */
  private byte[] reorder(byte[] encoded) {
    if (layout == Layout.MONTGOMERY) {
      return encoded;
    }
    int half = encoded.length / 2;
    byte[] reversed = new byte[encoded.length];
    for (int i = 0; i < half; i++) {
      reversed[i] = encoded[half - 1 - i];
      reversed[half + i] = encoded[encoded.length - 1 - i];
    }
    return reversed;
  }
}
