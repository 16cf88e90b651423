package grotto.backend.gpu.points;

import grotto.backend.gpu.driver.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A sequence of affine points in a buffer: runs of 2^runBits consecutive points, which start every
 * 2^(runBits + gapBits) points. See {@code view} in {@code batch_affine.c}.
 *
 * @param first the index in the runs of the view's first item
 * @param xOffset the number of coordinates from the start of an item to its x
 * @param yOffset the same for its y
 * @param negated whether loads negate the points
 */
record PointView(
    Buffer buffer,
    long first,
    int runBits,
    int gapBits,
    long xOffset,
    long yOffset,
    boolean negated) {
  /** Returns the consecutive points from {@code index}. */
  static PointView from(Buffer buffer, long index) {
    return new PointView(buffer, 0, 0, 0, 2 * index, 2 * index + 1, false);
  }

  /**
   * Returns one of the 2^partBits parts, of 2^runBits points each, of every block of a buffer.
   *
   * @param first the number of items to skip
   */
  static PointView ofPart(Buffer buffer, int runBits, int partBits, long part, long first) {
    long offset = 2 * (part << runBits);
    return new PointView(buffer, first, runBits, partBits, offset, offset + 1, false);
  }

  /** Encodes the view as a kernel argument. */
  byte[] encode() {
    long[] fields = {first, runBits, gapBits, xOffset, yOffset, negated ? 1 : 0};
    ByteBuffer bytes = ByteBuffer.allocate(fields.length * Integer.BYTES);
    for (long field : fields) {
      bytes.order(ByteOrder.LITTLE_ENDIAN).putInt(Math.toIntExact(field));
    }
    return bytes.array();
  }
}
