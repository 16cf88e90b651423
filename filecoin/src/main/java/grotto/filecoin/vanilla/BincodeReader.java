package grotto.filecoin.vanilla;

import static grotto.filecoin.circuit.SectorSize.NODE_BYTES;

import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.filecoin.chain.Nodes;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads bincode 1: little-endian integers, and a 64-bit length before each list. */
final class BincodeReader {
  private final ByteBuffer bytes;
  private final MemorySegment segment;

  private BincodeReader(ByteBuffer source) {
    bytes = source.slice().order(ByteOrder.LITTLE_ENDIAN);
    segment = MemorySegment.ofBuffer(bytes);
  }

  /** Reads one value that fills the buffer. */
  static <T> T read(ByteBuffer source, Function<BincodeReader, T> value) {
    BincodeReader in = new BincodeReader(source);
    T result = value.apply(in);
    if (in.bytes.hasRemaining()) {
      throw new BadInputException("the encoding has " + in.bytes.remaining() + " trailing bytes");
    }
    return result;
  }

  int readTag() {
    return bytes.getInt(advance(Integer.BYTES));
  }

  long readLong() {
    return bytes.getLong(advance(Long.BYTES));
  }

  Element readNode() {
    return Nodes.read("a node", segment, advance(NODE_BYTES));
  }

  <T> List<T> readList(Function<BincodeReader, T> item) {
    long length = readLong();
    // No item is shorter than a number.
    if (Long.compareUnsigned(length, bytes.remaining() / Long.BYTES) > 0) {
      throw new BadInputException(
          "a list of %s items cannot fit in the %d remaining bytes"
              .formatted(Long.toUnsignedString(length), bytes.remaining()));
    }
    List<T> items = new ArrayList<>();
    while (items.size() < length) {
      items.add(item.apply(this));
    }
    return List.copyOf(items);
  }

  private int advance(int count) {
    if (bytes.remaining() < count) {
      throw new BadInputException("the encoding is truncated after " + bytes.limit() + " bytes");
    }
    int start = bytes.position();
    bytes.position(start + count);
    return start;
  }
}
