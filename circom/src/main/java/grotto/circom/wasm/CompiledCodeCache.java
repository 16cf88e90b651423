package grotto.circom.wasm;

import com.dylibso.chicory.compiler.Cache;
import grotto.api.storage.DiskCache;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Stores the classes that Chicory compiled. An unwritable directory only costs time. */
final class CompiledCodeCache implements Cache {
  private static final int CAPACITY = 64;
  private static final String COMPILER =
      Optional.ofNullable(Cache.class.getModule().getDescriptor())
          .map(ModuleDescriptor::toNameAndVersion)
          .orElse("");

  private final DiskCache classes;

  CompiledCodeCache(Path directory) {
    this.classes = new DiskCache(directory, CAPACITY);
  }

  @Override
  public byte @Nullable [] get(String key) {
    return classes.get(COMPILER + key).orElse(null);
  }

  @Override
  public void putIfAbsent(String key, byte[] code) {
    try {
      classes.put(COMPILER + key, code);
    } catch (IOException e) {
      LoggerFactory.getLogger(CompiledCodeCache.class)
          .info("Not caching the compiled witness generator: {}", e.toString());
    }
  }
}
