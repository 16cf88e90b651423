package grotto.circom.interpreter;

import static grotto.circom.interpreter.UnrecognizedModuleException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Decodes the primitives of WebAssembly's binary format from a range of an array. */
final class WasmReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  WasmReader(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  boolean hasRemaining() {
    return position < end;
  }

  int readByte() {
    require(position < end, "end of data");
    return bytes[position++] & 0xff;
  }

  /** Reads an unsigned LEB128 integer below 2^31. */
  int readUnsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7f) << shift;
      if (next < 0x80) {
        require(shift < Integer.SIZE && value <= Integer.MAX_VALUE, "integer");
        return (int) value;
      }
    }
  }

  /** Reads a signed LEB128 integer. */
  long readSigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = readByte();
      if (next < 0x80) {
        return value | (long) (next << 25 >> 25) << shift;
      }
      value |= (long) (next & 0x7f) << shift;
    }
  }

  /** Reads the length of a vector, each of whose entries takes at least one byte. */
  int readLength() {
    int length = readUnsigned();
    require(length <= end - position, "length");
    return length;
  }

  /** Reads a length and returns a reader for that many bytes, which this reader skips. */
  WasmReader readSlice() {
    int length = readLength();
    position += length;
    return new WasmReader(bytes, position - length, position);
  }

  byte[] readByteVector() {
    WasmReader slice = readSlice();
    return Arrays.copyOfRange(bytes, slice.position, slice.end);
  }

  String readName() {
    return new String(readByteVector(), UTF_8);
  }
}
