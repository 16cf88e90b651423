package grotto.filecoin.internal.circuit;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import grotto.api.Checkpoint;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.SparseMatrix;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A digest of every term of a recorded shape, for comparison with upstream's circuits.
 *
 * <p>It is SHA-256 of each row's A, B and C, and then of the counts of inputs, auxiliary wires and
 * rows. A side is its number of terms and the terms in wire order. A term is the letter I or A, the
 * index among the inputs or auxiliary wires, and the 32-byte coefficient. Numbers are big-endian,
 * and counts and indices have 64 bits.
 */
public final class ShapeDigest {
  private static final int TERM_BYTES = 1 + Long.BYTES + SCALAR_BYTES;

  private final Shape shape;
  private final byte[] coefficients;
  private final Hasher hasher = Hashing.sha256().newHasher();
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 14);

  /** A row's terms, each with its wire above its coefficient's index. */
  private long[] terms = new long[0];

  private ShapeDigest(Shape shape) {
    this.shape = shape;
    coefficients = shape.coefficients().toArray(JAVA_BYTE);
    for (int offset = 0; offset < coefficients.length; offset += SCALAR_BYTES) {
      Bytes.reverse(coefficients, offset, offset + SCALAR_BYTES);
    }
  }

  /** Returns the digest in hexadecimal. A 32 GiB shape is tens of gigabytes to hash. */
  public static String of(Shape shape) {
    ShapeDigest digest = new ShapeDigest(shape);
    SortedMap<Long, Runnable> byFirstRow = new TreeMap<>();
    for (Block block : shape.blocks()) {
      for (Instance instance : block.instances()) {
        byFirstRow.put(instance.firstRow(), () -> digest.add(block, instance));
      }
    }
    byFirstRow.values().forEach(Runnable::run);
    return digest.finish();
  }

  private void add(Block block, Instance instance) {
    Checkpoint.pass();
    for (int row = 0; row < block.rows(); row++) {
      add(block.a(), row, instance);
      add(block.b(), row, instance);
      add(block.matrix(MatrixId.C), row, instance);
    }
  }

  private void add(SparseMatrix matrix, int row, Instance instance) {
    long start = matrix.start(row);
    int count = (int) (matrix.start(row + 1) - start);
    if (count > terms.length) {
      terms = new long[count];
    }
    for (int i = 0; i < count; i++) {
      terms[i] = instance.wire(matrix.column(start + i)) << 32 | matrix.coefficient(start + i);
    }
    if (count > 1) {
      Arrays.sort(terms, 0, count);
    }
    reserveTerm().putLong(count);
    for (int i = 0; i < count; i++) {
      long wire = terms[i] >>> 32;
      boolean input = wire < shape.inputCount();
      reserveTerm()
          .put((byte) (input ? 'I' : 'A'))
          .putLong(input ? wire : wire - shape.inputCount())
          .put(coefficients, (int) terms[i] * SCALAR_BYTES, SCALAR_BYTES);
    }
  }

  private String finish() {
    reserveTerm()
        .putLong(shape.inputCount())
        .putLong(shape.wireCount() - shape.inputCount())
        .putLong(shape.rows());
    return hasher.putBytes(buffer.flip()).hash().toString();
  }

  /** Returns the buffer, with capacity for a term. */
  private ByteBuffer reserveTerm() {
    if (buffer.remaining() < TERM_BYTES) {
      hasher.putBytes(buffer.flip());
      buffer.clear();
    }
    return buffer;
  }
}
