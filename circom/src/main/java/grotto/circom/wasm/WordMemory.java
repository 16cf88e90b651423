package grotto.circom.wasm;

import com.dylibso.chicory.runtime.ConstantEvaluators;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.ChicoryException;
import com.dylibso.chicory.wasm.types.ActiveDataSegment;
import com.dylibso.chicory.wasm.types.DataSegment;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A module's memory as one array of 32-bit words, to which circom aligns its values. Before the JIT
 * has optimized a generator, plain array access is faster than the pages and VarHandles of
 * Chicory's memories. An address out of bounds is an index out of bounds.
 */
@SuppressWarnings("removal") // Memory still requires its deprecated methods for threads.
public final class WordMemory implements Memory {
  private static final int WORDS_PER_PAGE = PAGE_SIZE / Integer.BYTES;

  /** Spare capacity, so that the stack can grow a page at a time without a full copy. */
  private static final int SPARE_PAGES = 16;

  private final MemoryLimits limits;
  private int pages;
  private int[] words = {};

  public WordMemory(MemoryLimits limits) {
    this.limits = limits;
    grow(limits.initialPages());
  }

  /** Returns the backing array, which {@link #grow} may replace. */
  public int[] words() {
    return words;
  }

  @Override
  public int pages() {
    return pages;
  }

  @Override
  public int grow(int pageCount) {
    int previousPages = pages;
    if (pageCount < 0 || pageCount > maximumPages() - previousPages) {
      return -1;
    }
    pages += pageCount;
    if (pages * WORDS_PER_PAGE > words.length) {
      words = Arrays.copyOf(words, (pages + SPARE_PAGES) * WORDS_PER_PAGE);
    }
    return previousPages;
  }

  @Override
  public int initialPages() {
    return limits.initialPages();
  }

  @Override
  public int maximumPages() {
    return Math.min(limits.maximumPages(), RUNTIME_MAX_PAGES);
  }

  @Override
  public void initialize(Instance instance, DataSegment[] segments) {
    for (DataSegment segment : segments) {
      if (segment instanceof ActiveDataSegment active) {
        long[] address =
            ConstantEvaluators.computeConstantValue(instance, active.offsetInstructions());
        write((int) address[0], active.data());
      }
    }
  }

  @Override
  public int readInt(int address) {
    return (address & 3) == 0 ? words[address >> 2] : (int) readUnaligned(address, 4);
  }

  @Override
  public void writeI32(int address, int value) {
    if ((address & 3) == 0) {
      words[address >> 2] = value;
    } else {
      writeUnaligned(address, 4, value);
    }
  }

  @Override
  public long readLong(int address) {
    if ((address & 3) != 0) {
      return readUnaligned(address, 8);
    }
    return (words[address >> 2] & 0xffffffffL) | (long) words[(address >> 2) + 1] << 32;
  }

  @Override
  public void writeLong(int address, long value) {
    if ((address & 3) == 0) {
      words[address >> 2] = (int) value;
      words[(address >> 2) + 1] = (int) (value >>> 32);
    } else {
      writeUnaligned(address, 8, value);
    }
  }

  // A shift of an int uses only the low five bits of its distance.
  @Override
  public byte read(int address) {
    return (byte) (words[address >> 2] >> (address << 3));
  }

  @Override
  public void writeByte(int address, byte value) {
    int shift = address << 3;
    words[address >> 2] = (words[address >> 2] & ~(0xff << shift)) | (value & 0xff) << shift;
  }

  private long readUnaligned(int address, int length) {
    long value = 0;
    for (int i = 0; i < length; i++) {
      value |= (read(address + i) & 0xffL) << (8 * i);
    }
    return value;
  }

  private void writeUnaligned(int address, int length, long value) {
    for (int i = 0; i < length; i++) {
      writeByte(address + i, (byte) (value >>> (8 * i)));
    }
  }

  @Override
  public void write(int address, byte[] data, int offset, int length) {
    ByteBuffer bytes = ByteBuffer.wrap(data, offset, length).order(ByteOrder.LITTLE_ENDIAN);
    if ((address & 3) == 0) {
      bytes.asIntBuffer().get(words, address >> 2, length >> 2);
    }
    for (int i = (address & 3) == 0 ? length & ~3 : 0; i < length; i++) {
      writeByte(address + i, data[offset + i]);
    }
  }

  @Override
  public byte[] readBytes(int address, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = read(address + i);
    }
    return bytes;
  }

  @Override
  public short readShort(int address) {
    return (short) readU16(address);
  }

  @Override
  public long readU16(int address) {
    return readUnaligned(address, 2);
  }

  @Override
  public void writeShort(int address, short value) {
    writeUnaligned(address, 2, value);
  }

  @Override
  public boolean shared() {
    return false;
  }

  @Override
  public Object lock(int address) {
    throw newUnsupportedException();
  }

  @Override
  public int waitOn(int address, int expected, long timeout) {
    throw newUnsupportedException();
  }

  @Override
  public int waitOn(int address, long expected, long timeout) {
    throw newUnsupportedException();
  }

  @Override
  public int notify(int address, int threads) {
    throw newUnsupportedException();
  }

  @Override
  public void initPassiveSegment(int segment, int address, int offset, int size) {
    throw newUnsupportedException();
  }

  @Override
  public void writeF32(int address, float value) {
    throw newUnsupportedException();
  }

  @Override
  public long readF32(int address) {
    throw newUnsupportedException();
  }

  @Override
  public float readFloat(int address) {
    throw newUnsupportedException();
  }

  @Override
  public void writeF64(int address, double value) {
    throw newUnsupportedException();
  }

  @Override
  public long readF64(int address) {
    throw newUnsupportedException();
  }

  @Override
  public double readDouble(int address) {
    throw newUnsupportedException();
  }

  @Override
  public void zero() {
    Arrays.fill(words, 0);
  }

  @Override
  public void fill(byte value, int from, int to) {
    throw newUnsupportedException();
  }

  @Override
  public void drop(int segment) {
    throw newUnsupportedException();
  }

  private static ChicoryException newUnsupportedException() {
    return new ChicoryException("it uses an instruction that circom does not");
  }
}
