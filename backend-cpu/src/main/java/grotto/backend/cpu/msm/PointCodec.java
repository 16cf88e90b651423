package grotto.backend.cpu.msm;

import static grotto.backend.cpu.field.BatchField.CAPACITY;

import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.curve.PointArray.Layout;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.BitMask;
import grotto.backend.cpu.field.BatchField;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.KernelMode;
import grotto.backend.cpu.field.LimbRepresentation;
import grotto.backend.cpu.field.TransposeBuffer;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Checks the points of a {@link PointArray}, and moves them to and from tables; see {@link
 * BatchAffineAdder}.
 */
final class PointCodec {
  /** The top word of infinity's x in {@link Layout#BIG_ENDIAN}. */
  private static final long INFINITY_FLAG = 0x40L << 56;

  private final BatchField field;
  private final Batches prime;
  private final TransposeBuffer transposer;
  private final long[] modulus;
  private final int coordinateWords;
  private final long[] scanned;
  private final int x;
  private final int y;
  private final int square;
  private final int cube;
  private final int constant;

  /** A product divides by g² times a table's radix. */
  private final int g;

  // Blocks that turn the coefficients of one form into those of another.
  private final int plainToCheck;
  private final int plainToTable;
  private final int tableToPlain;

  /** The index of the point in each lane of the transposer, and the number of those. */
  private final long[] indices = new long[CAPACITY];

  private int bufferedCount;

  PointCodec(Group group, KernelMode mode) {
    field = BatchField.of(group.field(), mode);
    prime = field.prime();
    transposer = new TransposeBuffer(prime, 2 * field.degree(), CAPACITY);
    PrimeField fq = group.field().prime();
    modulus = new long[prime.representation().words()];
    Arrays.setAll(modulus, word -> fq.modulus().shiftRight(Long.SIZE * word).longValue());
    coordinateWords = field.degree() * modulus.length;
    scanned = new long[Long.SIZE * 2 * coordinateWords];
    x = field.reserve();
    y = field.reserve();
    square = field.reserve();
    cube = field.reserve();
    constant = field.reserve();
    LimbRepresentation representation = prime.representation();
    g = representation.rootOfExcess();
    Element excess = group.field().one().twice().pow(Integer.numberOfTrailingZeros(g * g));
    field.fill(constant, group.b().multiply(excess.inverse()));
    Element tableRadix = fq.reduce(BigInteger.ONE.shiftLeft(Byte.SIZE * fq.byteLength()));
    plainToCheck = prime.reserve(representation.factor(tableRadix.multiply(fq.of(g))));
    plainToTable = prime.reserve(representation.factor(tableRadix));
    tableToPlain = prime.reserve(representation.factor(representation.inverseFileRadix()));
  }

  /**
   * Adds the points in a range that are not infinity to a mask. The range starts at a multiple of
   * 64. Returns the index of the first point that is not on the curve, or -1.
   */
  long check(PointArray points, long from, long to, BitMask finite) {
    for (long start = from; start < to; start += Long.SIZE) {
      finite.addAll(start, finiteBits(points, start));
    }
    for (long start = from; start < to; ) {
      start = bufferFinite(points, start, to, finite);
      long invalid = findInvalid(points.layout());
      if (invalid >= 0) {
        return invalid;
      }
    }
    return -1;
  }

  /**
   * Checks up to CAPACITY points, and copies them to consecutive slots of {@code out}. Returns the
   * index of the first point that is not on the curve, or -1.
   */
  long decode(PointArray points, PointBuffer out, int firstSlot) {
    bufferedCount = 0;
    for (long start = 0; start < points.size(); start += Long.SIZE) {
      bufferWord(points, start, finiteBits(points, start));
    }
    if (points.layout() == Layout.BIG_ENDIAN) {
      reverseCoordinates(bufferedCount);
    }
    long invalid = findInvalid(points.layout());
    if (points.layout() == Layout.BIG_ENDIAN) {
      convert(plainToTable, bufferedCount);
    }
    Arrays.fill(out.finite, firstSlot, firstSlot + (int) points.size(), false);
    for (int lane = 0; lane < bufferedCount; lane++) {
      int slot = firstSlot + (int) indices[lane];
      out.finite[slot] = true;
      transposer.offsets[lane] = (long) slot * points.group().pointBytes();
    }
    transposer.scatter(out.table, 0, bufferedCount);
    return invalid;
  }

  /** Returns the index of the first buffered point that is not on the curve, or -1. */
  private long findInvalid(Layout layout) {
    int blocks = Batches.blocksFor(bufferedCount);
    unpack(blocks);
    // With g times a table's form, a square comes out in that form and a cube in 1/g of it.
    if (layout == Layout.BIG_ENDIAN) {
      scale(plainToCheck, blocks);
    } else {
      field.combine(x, x, g - 1, x, 0, x, blocks);
      field.combine(y, y, g - 1, y, 0, y, blocks);
    }
    field.square(square, x, blocks);
    field.multiply(cube, square, x, blocks);
    field.square(square, y, blocks);
    field.combine(square, square, -g, cube, -1, constant, blocks);
    for (int lane = 0; lane < bufferedCount; lane++) {
      if (!field.isZero(square, lane) || !isCanonical(lane)) {
        return indices[lane];
      }
    }
    return -1;
  }

  /** Copies the finite points of a checked range, each to the table index that is its rank. */
  void load(PointArray points, long from, long to, BitMask finite, MemorySegment table) {
    for (long start = from; start < to; ) {
      long slot = finite.rank(start);
      start = bufferFinite(points, start, to, finite);
      if (points.layout() == Layout.BIG_ENDIAN) {
        convert(plainToTable, bufferedCount);
      }
      transposer.write(table, slot, bufferedCount);
    }
  }

  /** Writes up to CAPACITY sums to consecutive points. */
  void store(PointBuffer sums, int firstSlot, int count, PointArray points, long first) {
    boolean bigEndian = points.layout() == Layout.BIG_ENDIAN;
    transposer.read(sums.table, firstSlot, count);
    if (bigEndian) {
      convert(tableToPlain, count);
    }
    for (int lane = 0; lane < count; lane++) {
      for (int word = 0; !sums.finite[firstSlot + lane] && word < 2 * coordinateWords; word++) {
        transposer.setWord(lane, word, infinityWord(word, bigEndian));
      }
    }
    if (bigEndian) {
      reverseCoordinates(count);
    }
    transposer.write(points.bytes(), first, count);
  }

  /** Reads up to 64 points into {@link #scanned}, and returns their number. */
  private int scan(PointArray points, long start) {
    int words = 2 * coordinateWords;
    int count = (int) Math.min(Long.SIZE, points.size() - start);
    MemorySegment.copy(
        points.bytes(),
        TransposeBuffer.WORD,
        start * words * Long.BYTES,
        scanned,
        0,
        count * words);
    return count;
  }

  private long finiteBits(PointArray points, long start) {
    long first = points.layout() == Layout.BIG_ENDIAN ? Long.reverseBytes(INFINITY_FLAG) : 0;
    int words = 2 * coordinateWords;
    long bits = 0;
    for (int point = scan(points, start) - 1; point >= 0; point--) {
      long difference = scanned[point * words] ^ first;
      for (int word = 1; difference == 0 && word < words; word++) {
        difference = scanned[point * words + word];
      }
      bits |= difference == 0 ? 0 : 1L << point;
    }
    return bits;
  }

  /**
   * Fills the transposer with finite points as little-endian words, and returns where it stopped.
   */
  private long bufferFinite(PointArray points, long start, long end, BitMask finite) {
    for (bufferedCount = 0;
        start < end && bufferedCount + Long.SIZE <= CAPACITY;
        start += Long.SIZE) {
      bufferWord(points, start, finite.word(start / Long.SIZE));
    }
    if (points.layout() == Layout.BIG_ENDIAN) {
      reverseCoordinates(bufferedCount);
    }
    return start;
  }

  private void bufferWord(PointArray points, long start, long bits) {
    int _ = scan(points, start);
    for (; bits != 0; bits &= bits - 1) {
      int point = Long.numberOfTrailingZeros(bits);
      indices[bufferedCount] = start + point;
      transposer.setItem(bufferedCount++, scanned, point * 2 * coordinateWords);
    }
  }

  private void unpack(int blocks) {
    for (int k = 0; k < 2 * field.degree(); k++) {
      transposer.unpack(coefficient(k), k, blocks);
    }
  }

  private void scale(int factor, int blocks) {
    for (int k = 0; k < 2 * field.degree(); k++) {
      prime.scale(coefficient(k), coefficient(k), factor, blocks);
    }
  }

  private void convert(int factor, int count) {
    int blocks = Batches.blocksFor(count);
    unpack(blocks);
    scale(factor, blocks);
    for (int k = 0; k < 2 * field.degree(); k++) {
      prime.reduce(coefficient(k), blocks);
      transposer.pack(coefficient(k), k, 0, blocks);
    }
  }

  private int coefficient(int k) {
    return field.plane(k < field.degree() ? x : y, k % field.degree());
  }

  /** Reversing a whole coordinate reverses both the byte order and the order of c0 and c1. */
  private void reverseCoordinates(int count) {
    for (int word = 0; word < 2 * coordinateWords; word++) {
      int mirror = (word < coordinateWords ? 1 : 3) * coordinateWords - 1 - word;
      for (int lane = 0; word < mirror && lane < count; lane++) {
        long low = transposer.word(lane, word);
        transposer.setWord(lane, word, Long.reverseBytes(transposer.word(lane, mirror)));
        transposer.setWord(lane, mirror, Long.reverseBytes(low));
      }
    }
  }

  private boolean isCanonical(int lane) {
    for (int first = 0; first < 2 * coordinateWords; first += modulus.length) {
      int word = modulus.length - 1;
      while (word > 0 && transposer.word(lane, first + word) == modulus[word]) {
        word--;
      }
      if (Long.compareUnsigned(transposer.word(lane, first + word), modulus[word]) >= 0) {
        return false;
      }
    }
    return true;
  }

  private long infinityWord(int word, boolean bigEndian) {
    return bigEndian && word == coordinateWords - 1 ? INFINITY_FLAG : 0;
  }
}
