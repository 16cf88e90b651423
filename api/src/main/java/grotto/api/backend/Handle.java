package grotto.api.backend;

/** Data that lives on a device, in whatever form suits it. */
public interface Handle extends AutoCloseable {
  /** Frees the data. A second call does nothing. */
  @Override
  void close();
}
