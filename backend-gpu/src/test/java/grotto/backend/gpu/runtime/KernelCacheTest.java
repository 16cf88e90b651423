package grotto.backend.gpu.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.backend.gpu.source.KernelFile;
import grotto.backend.gpu.source.KernelSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelCacheTest {
  private final FakeDriver driver = new FakeDriver(0);
  @TempDir Path directory;

  @Test
  void compilesEachFileOnce() {
    load(directory, KernelFile.SCAN);
    load(directory, KernelFile.SORT);
    load(directory, KernelFile.SCAN);
    assertThat(driver.compilationCount).isEqualTo(2);
  }

  @Test
  void recompilesCorruptEntry() throws IOException {
    load(directory, KernelFile.SCAN);
    Path entry = directory.toFile().listFiles()[0].toPath();
    byte[] bytes = Files.readAllBytes(entry);
    bytes[bytes.length / 2] ^= 1;
    Files.write(entry, bytes);
    load(directory, KernelFile.SCAN);
    load(directory, KernelFile.SCAN);
    assertThat(driver.compilationCount).isEqualTo(2);
  }

  @Test
  void recompilesBinaryThatDriverRejects() {
    load(directory, KernelFile.SCAN);
    driver.rejectsBinaries = true;
    load(directory, KernelFile.SCAN);
    assertThat(driver.compilationCount).isEqualTo(2);
  }

  @Test
  void compilesWhenDirectoryIsNotWritable() throws IOException {
    load(Files.createFile(directory.resolve("file")).resolve("kernels"), KernelFile.SCAN);
    assertThat(driver.compilationCount).isEqualTo(1);
  }

  private void load(Path cache, KernelFile file) {
    KernelSource source = new KernelSource(file, null, driver.properties());
    assertThat(new KernelCache(cache).load(driver, source).binary())
        .hasValue(source.generateText().getBytes(UTF_8));
  }
}
