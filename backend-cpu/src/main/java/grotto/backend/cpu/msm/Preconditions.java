package grotto.backend.cpu.msm;

/** Argument checks. */
final class Preconditions {
  private Preconditions() {}

  /** Throws {@link IllegalArgumentException} with both values in {@code format} on failure. */
  static void require(boolean condition, String format, Object actual, Object expected) {
    if (!condition) {
      throw new IllegalArgumentException(format.formatted(actual, expected));
    }
  }
}
