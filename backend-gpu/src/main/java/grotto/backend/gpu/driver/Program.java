package grotto.backend.gpu.driver;

import java.util.Optional;

/** Compiled kernels that are loaded on a device. */
public interface Program extends AutoCloseable {
  /** Returns the binary for {@link Driver#load}, or empty if the driver caches binaries itself. */
  Optional<byte[]> binary();

  @Override
  void close();
}
