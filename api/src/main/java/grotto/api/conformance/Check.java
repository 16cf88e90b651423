package grotto.api.conformance;

import java.util.Objects;

/**
 * One named check of a device.
 *
 * @param body throws {@link AssertionError}, or the device's own exception, if the check fails
 */
public record Check(String name, Runnable body) {
  static void assertEquals(Object expected, Object actual, String description) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError(description + ": expected " + expected + ", got " + actual);
    }
  }

  static <T extends RuntimeException> T assertThrows(
      Class<T> type, String description, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      if (type.isInstance(e)) {
        return type.cast(e);
      }
      throw new AssertionError(
          description + ": expected " + type.getSimpleName() + ", got " + e, e);
    }
    throw new AssertionError(
        description + ": expected " + type.getSimpleName() + ", got no exception");
  }
}
