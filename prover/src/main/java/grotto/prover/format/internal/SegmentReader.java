package grotto.prover.format.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.InvalidPointException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.PrimeField;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;

/** Reads part of a file sequentially, checking every length against the bytes that remain. */
public final class SegmentReader {
  public static final ValueLayout.OfInt U32 =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  public static final ValueLayout.OfLong U64 =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private static final int MAX_PRIME_BYTES = 64;

  private final String name;
  private final MemorySegment bytes;
  private long position;

  /** {@code name} starts messages, as in "section 2 (header) is truncated". */
  public SegmentReader(String name, MemorySegment bytes) {
    this.name = name;
    this.bytes = bytes;
  }

  public String name() {
    return name;
  }

  public long position() {
    return position;
  }

  public long remaining() {
    return bytes.byteSize() - position;
  }

  /** Reads a slice with a name of its own. {@code length} is unsigned. */
  public MemorySegment readSlice(String sliceName, long length) {
    if (Long.compareUnsigned(length, remaining()) > 0) {
      throw new BadInputException(
          "%s is truncated: %s of its %s bytes are missing"
              .formatted(
                  sliceName,
                  Long.toUnsignedString(length - remaining()),
                  Long.toUnsignedString(length)));
    }
    position += length;
    return bytes.asSlice(position - length, length);
  }

  public MemorySegment readSlice(long length) {
    if (length > remaining()) {
      throw new BadInputException(name + " is truncated at byte " + bytes.byteSize());
    }
    return readSlice(name, length);
  }

  /** Reads all remaining bytes, which must be {@code count} entries of {@code entryBytes}. */
  public MemorySegment readRemaining(long count, int entryBytes) {
    if (count * entryBytes != remaining()) {
      throw new BadInputException(
          "%s has %s bytes, but its %s entries need %s"
              .formatted(name, remaining(), count, count * entryBytes));
    }
    return readSlice(remaining());
  }

  public long readU32() {
    return Integer.toUnsignedLong(readSlice(Integer.BYTES).get(U32, 0));
  }

  public long readU32BigEndian() {
    return Integer.toUnsignedLong(Integer.reverseBytes((int) readU32()));
  }

  public long readU64() {
    return readSlice(Long.BYTES).get(U64, 0);
  }

  /** Reads a wire count, which must fit a mask. */
  public int readWireCount() {
    long wireCount = readU32();
    if (wireCount < 1 || wireCount > Integer.MAX_VALUE) {
      throw new BadInputException(
          name + " gives " + wireCount + " wires; 1 to 2^31 - 1 are supported");
    }
    return (int) wireCount;
  }

  /** Reads a length and a prime, and returns the curve whose {@code field} has that modulus. */
  public Curve readCurve(Function<Curve, PrimeField> field) {
    long length = readU32();
    BigInteger prime = length > MAX_PRIME_BYTES ? BigInteger.ZERO : toBigInteger(readSlice(length));
    return Arrays.stream(Curve.values())
        .filter(curve -> field.apply(curve).modulus().equals(prime))
        .filter(curve -> field.apply(curve).byteLength() == length)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    name + " has a prime of neither BN254 (bn128) nor BLS12-381 (bls12381)"));
  }

  /** Reads an uncompressed point, and checks that it is on the curve. */
  public Point readPoint(String label, Group group, PointArray.Layout layout) {
    try {
      return new PointArray(group, layout, readSlice(group.pointBytes())).get(0);
    } catch (InvalidPointException e) {
      throw new BadInputException(
          name + ": " + label + " is not on the curve; the file is corrupt", e);
    }
  }

  /** Reads a point in Zcash's compressed form, and checks that it is canonical and on the curve. */
  public Point readCompressedPoint(String label, Group group) {
    return CompressedPoints.decompress(
        label, group, readSlice(group.pointBytes() / 2).toArray(JAVA_BYTE));
  }

  private static BigInteger toBigInteger(MemorySegment littleEndian) {
    BigInteger value = BigInteger.ZERO;
    for (long i = littleEndian.byteSize() - 1; i >= 0; i--) {
      value =
          value.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(littleEndian.get(JAVA_BYTE, i) & 0xff));
    }
    return value;
  }
}
