package grotto.filecoin.vanilla;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import grotto.api.field.Element;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Writes what {@link BincodeReader} reads. */
final class BincodeWriter {
  private final ByteArrayDataOutput out = ByteStreams.newDataOutput();

  void writeTag(int tag) {
    out.writeInt(Integer.reverseBytes(tag));
  }

  void writeLong(long number) {
    out.writeLong(Long.reverseBytes(number));
  }

  void writeNode(Element node) {
    out.write(node.toBytes());
  }

  <T> void writeList(List<T> items, Consumer<T> item) {
    writeLong(items.size());
    items.forEach(item);
  }

  ByteBuffer toBuffer() {
    return ByteBuffer.wrap(out.toByteArray());
  }
}
