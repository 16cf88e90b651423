package grotto.circom.wasm;

import static org.assertj.core.api.Assertions.assertThat;

import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WordMemoryTest {
  @Test
  void agreesWithChicorysMemoryAtEveryAlignmentAndAfterGrowth() {
    MemoryLimits limits = new MemoryLimits(1, 40);
    Memory actual = new WordMemory(limits);
    Memory oracle = new ByteArrayMemory(limits);
    Random random = new Random(1);
    for (int step = 0; step < 5000; step++) {
      if (step % 100 == 0) {
        assertThat(actual.grow(1)).isEqualTo(oracle.grow(1));
      }
      int address = Memory.PAGE_SIZE - 32 + random.nextInt(64);
      long value = random.nextLong();
      byte[] bytes = new byte[random.nextInt(2, 16)];
      random.nextBytes(bytes);
      for (Memory memory : List.of(actual, oracle)) {
        switch (step % 5) {
          case 0 -> memory.writeByte(address, (byte) value);
          case 1 -> memory.writeShort(address, (short) value);
          case 2 -> memory.writeI32(address, (int) value);
          case 3 -> memory.writeLong(address, value);
          default -> memory.write(address, bytes, 1, bytes.length - 1);
        }
      }
      int probe = Memory.PAGE_SIZE - 32 + random.nextInt(64);
      assertThat(actual.readLong(probe)).isEqualTo(oracle.readLong(probe));
      assertThat(actual.readInt(probe)).isEqualTo(oracle.readInt(probe));
      assertThat(actual.readShort(probe)).isEqualTo(oracle.readShort(probe));
      assertThat(actual.readBytes(probe, 9)).isEqualTo(oracle.readBytes(probe, 9));
    }
  }
}
