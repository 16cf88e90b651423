package grotto.api;

import org.jspecify.annotations.Nullable;

/** A backend, its device or the machine failed. It says nothing about the statement. */
public non-sealed class BackendException extends GrottoException {
  public BackendException(String message) {
    super(message, null);
  }

  public BackendException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
