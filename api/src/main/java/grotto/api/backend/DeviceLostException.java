package grotto.api.backend;

import grotto.api.BackendException;
import org.jspecify.annotations.Nullable;

/**
 * The device's context is unusable, so every later call on it fails too. It can still be closed.
 */
public final class DeviceLostException extends BackendException {
  public DeviceLostException(String message) {
    super(message);
  }

  public DeviceLostException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
