package grotto.backend.gpu.runtime;

import grotto.api.BackendException;
import grotto.api.internal.UserDirectories;
import grotto.api.storage.DiskCache;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.source.KernelSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A disk cache of compiled programs, keyed by source and target. An entry that is corrupt or that
 * the driver rejects is recompiled. If the directory is not writable, every load compiles.
 */
public final class KernelCache {
  private static final Logger LOG = LoggerFactory.getLogger(KernelCache.class);
  private static final int CAPACITY = 1024;

  private final DiskCache programs;

  /** Uses {@code directory}, which is created on the first write. */
  public KernelCache(Path directory) {
    this.programs = new DiskCache(directory, CAPACITY);
  }

  /** Returns the cache in {@code $XDG_CACHE_HOME/grotto}, or else in {@code ~/.cache/grotto}. */
  public static KernelCache ofUser() {
    return new KernelCache(UserDirectories.cache().resolve("kernels"));
  }

  /** Loads a program, compiling it on a cache miss. */
  public Program load(Driver driver, KernelSource source) {
    String text = source.generateText();
    String key = source.properties().target() + text;
    Optional<byte[]> cached = programs.get(key);
    if (cached.isPresent()) {
      try {
        return driver.load(cached.get(), source.registers());
      } catch (BackendException e) {
        LOG.debug("cannot load the cached {}", source, e);
      }
    }
    long start = System.nanoTime();
    Program program = driver.compile(text, source.registers());
    program.binary().ifPresent(binary -> store(key, binary));
    LOG.debug("compiled {} in {} ms", source, (System.nanoTime() - start) / 1_000_000);
    return program;
  }

  private void store(String key, byte[] binary) {
    try {
      programs.put(key, binary);
    } catch (IOException e) {
      LOG.warn("cannot cache compiled kernels in {}: {}", programs.directory(), e.toString());
    }
  }
}
