package grotto.prover.format.internal;

import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.PrimeField;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;

/** A builder for the small parts of a binary file. Each method appends the value that it names. */
public final class BinaryWriter {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** Starts a file in circom's container format. */
  public static BinaryWriter container(FileKind kind, int version, int sectionCount) {
    return new BinaryWriter().bytes(kind.getMagic()).u32(version).u32(sectionCount);
  }

  /** Appends the header of a section whose payload follows. */
  public BinaryWriter section(int id, long length) {
    return u32(id).u64(length);
  }

  public BinaryWriter section(int id, BinaryWriter payload) {
    return section(id, payload.out.size()).bytes(payload.toBytes());
  }

  public BinaryWriter bytes(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  public BinaryWriter u32(long value) {
    return littleEndian(BigInteger.valueOf(value), Integer.BYTES);
  }

  public BinaryWriter u32BigEndian(long value) {
    return u32(Integer.reverseBytes((int) value));
  }

  public BinaryWriter u64(long value) {
    return littleEndian(BigInteger.valueOf(value), Long.BYTES);
  }

  public BinaryWriter prime(PrimeField field) {
    return u32(field.byteLength()).littleEndian(field.modulus(), field.byteLength());
  }

  public BinaryWriter points(PointArray.Layout layout, Iterable<Point> points) {
    for (Point point : points) {
      byte[] encoded = new byte[point.group().pointBytes()];
      new PointArray(point.group(), layout, MemorySegment.ofArray(encoded)).set(0, point);
      bytes(encoded);
    }
    return this;
  }

  /** Appends points of BLS12-381 in Zcash's compressed form. */
  public BinaryWriter compressedPoints(Iterable<Point> points) {
    points.forEach(point -> bytes(CompressedPoints.compress(point)));
    return this;
  }

  public byte[] toBytes() {
    return out.toByteArray();
  }

  private BinaryWriter littleEndian(BigInteger value, int length) {
    for (int i = 0; i < length; i++) {
      out.write(value.shiftRight(i * Byte.SIZE).intValue());
    }
    return this;
  }
}
