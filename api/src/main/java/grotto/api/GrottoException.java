package grotto.api;

import org.jspecify.annotations.Nullable;

/** A failure whose message is one line meant for the user. The subclass says whose fault it is. */
public abstract sealed class GrottoException extends RuntimeException
    permits BackendException, BadInputException, FalseStatementException {
  GrottoException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
