package grotto.filecoin.chain;

import static grotto.filecoin.circuit.SectorSize.NODE_BYTES;
import static grotto.filecoin.internal.circuit.Hashes.FIELD;

import com.google.common.hash.Hasher;
import grotto.api.BadInputException;
import grotto.api.field.Element;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** Makes field elements from the 32 little-endian bytes of a node. */
public final class Nodes {
  private Nodes() {}

  /** Rejects a request's field whose {@code length} is not that of a node. */
  public static void requireLength(String name, int length) {
    if (length != NODE_BYTES) {
      throw new BadInputException(name + " has " + length + " bytes, expected " + NODE_BYTES);
    }
  }

  /** Reads a request's field of 32 bytes, ignoring the top two bits. */
  static Element readLow254Bits(String name, ByteBuffer bytes) {
    requireLength(name, bytes.remaining());
    return low254Bits(copyBytes(bytes));
  }

  /** Copies the remaining bytes of {@code buffer}, without moving its position. */
  public static byte[] copyBytes(ByteBuffer buffer) {
    return MemorySegment.ofBuffer(buffer).toArray(ValueLayout.JAVA_BYTE);
  }

  /** Reads a request's field that must hold exactly one node. */
  public static Element read(String name, ByteBuffer bytes) {
    requireLength(name, bytes.remaining());
    return read(name, MemorySegment.ofBuffer(bytes), 0);
  }

  /** Reads a node, rejecting a value that is not canonical. */
  public static Element read(String name, MemorySegment bytes, long offset) {
    return FIELD
        .read(bytes, offset)
        .orElseThrow(() -> new BadInputException(name + " is not below the field's modulus"));
  }

  /** Returns a random node of 254 bits, as labels and padded data are. */
  public static Element random(RandomGenerator random) {
    byte[] bytes = new byte[NODE_BYTES];
    random.nextBytes(bytes);
    return low254Bits(bytes);
  }

  /** Finishes a SHA-256 digest and keeps its low 254 bits. */
  static Element digest(Hasher sha256) {
    return low254Bits(sha256.hash().asBytes());
  }

  private static Element low254Bits(byte[] bytes) {
    bytes[NODE_BYTES - 1] &= 0x3f;
    return FIELD.read(MemorySegment.ofArray(bytes), 0).orElseThrow();
  }
}
