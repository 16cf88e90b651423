package grotto.api;

import org.jspecify.annotations.Nullable;

/**
 * The statement is false, such as a proof that is invalid or a witness that breaks a constraint.
 */
public non-sealed class FalseStatementException extends GrottoException {
  public FalseStatementException(String message) {
    super(message, null);
  }

  public FalseStatementException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
