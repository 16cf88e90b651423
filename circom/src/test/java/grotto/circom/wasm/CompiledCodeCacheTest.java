package grotto.circom.wasm;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import com.dylibso.chicory.wabt.Wat2Wasm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompiledCodeCacheTest {
  @TempDir Path firstCache;
  @TempDir Path secondCache;

  private static int compileAndRun(int result, Path cacheDirectory) {
    byte[] wasm =
        Wat2Wasm.parse("(module (func (export \"f\") (result i32) i32.const " + result + "))");
    return CompiledModule.compile(wasm, cacheDirectory)
        .execute((_, _) -> {}, () -> {}, instance -> instance.getExport("f").call());
  }

  private static Path findEntry(Path cacheDirectory) {
    assertThat(cacheDirectory.toFile().list()).hasSize(1);
    return cacheDirectory.toFile().listFiles()[0].toPath();
  }

  @Test
  void anEntryOfAnotherModuleIsNeverRun() throws IOException {
    assertThat(compileAndRun(1, firstCache)).isEqualTo(1);
    assertThat(compileAndRun(2, secondCache)).isEqualTo(2);
    assertThat(compileAndRun(2, secondCache)).isEqualTo(2);

    Files.copy(findEntry(firstCache), findEntry(secondCache), REPLACE_EXISTING);
    assertThat(compileAndRun(2, secondCache)).isEqualTo(2);
  }
}
