package grotto.api;

import org.jspecify.annotations.Nullable;

/** A file, request or setting is malformed, or does not fit the others. */
public non-sealed class BadInputException extends GrottoException {
  public BadInputException(String message) {
    super(message, null);
  }

  public BadInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
