package grotto.backend.gpu.driver;

/** Device memory. */
public interface Buffer extends AutoCloseable {
  /** Returns the size in bytes. */
  long bytes();

  @Override
  void close();
}
