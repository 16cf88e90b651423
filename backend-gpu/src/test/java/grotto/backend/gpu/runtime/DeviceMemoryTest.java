package grotto.backend.gpu.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Limits;
import grotto.backend.gpu.runtime.DeviceMemory.Usage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeviceMemoryTest {
  private static final long MIB = 1 << 20;

  private final FakeDriver driver = new FakeDriver(120 * MIB);
  private final Gpu gpu =
      Gpu.open(driver, new Limits(1, MIB, 64 * MIB), new KernelCache(Path.of("unused")));
  private final List<String> loaded = new ArrayList<>();

  @AfterEach
  void close() {
    gpu.close();
  }

  @Test
  void evictsOptionalDataFirstAndReloadsIt() {
    EvictableBuffers matrices = loadBuffers("matrices", Usage.RELOADABLE, 16);
    EvictableBuffers points = loadBuffers("points", Usage.OPTIONAL, 24);
    loadBuffers("vector", Usage.WORKING, 32).close();
    matrices.pin().close();
    points.pin().close();
    assertThat(loaded).containsExactly("matrices", "points", "vector", "points");
    assertThat(gpu.memory().handleBytes()).isEqualTo(40 * MIB);
  }

  @Test
  void reportsRequiredAndAvailableBytes() {
    loadBuffers("vector", Usage.WORKING, 48);
    assertThatThrownBy(() -> loadBuffers("another", Usage.WORKING, 32))
        .hasMessageContaining(32 * MIB + " bytes needed, " + 16 * MIB + " available");
  }

  @Test
  void lowersLimitWhenAnotherProcessAllocates() {
    EvictableBuffers points = loadBuffers("points", Usage.OPTIONAL, 32);
    driver.freeBytes = 20 * MIB;
    loadBuffers("vector", Usage.WORKING, 24);
    assertThat(points.pinIfPresent()).isEmpty();
    assertThatThrownBy(points::pin).isInstanceOf(InsufficientMemoryException.class);
  }

  @Test
  void fullDeviceReusesLargerScratchAndFreesNothing() {
    loadBuffers("vector", Usage.WORKING, 48);
    allocateScratch(8, 8);
    int allocationCount = driver.allocationCount;
    allocateScratch(6, 2);
    allocateScratch(7);
    allocateScratch(8, 8);
    assertThat(driver.allocationCount).isEqualTo(allocationCount);
  }

  @Test
  void closeFreesAllBuffers() {
    loadBuffers("vector", Usage.WORKING, 8);
    allocateScratch(4);
    gpu.close();
    assertThat(driver.freeBytes).isEqualTo(120 * MIB);
  }

  private EvictableBuffers loadBuffers(String name, Usage usage, long mebibytes) {
    EvictableBuffers data =
        new EvictableBuffers(gpu, usage, List.of(mebibytes * MIB), _ -> loaded.add(name));
    data.pin().close();
    return data;
  }

  private void allocateScratch(long... mebibytes) {
    List<Long> sizes = LongStream.of(mebibytes).mapToObj(size -> size * MIB).toList();
    gpu.memory().release(Usage.SCRATCH, gpu.memory().allocate(Usage.SCRATCH, sizes));
  }
}
