package grotto.server.errors;

import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.internal.Futures;
import java.util.concurrent.CancellationException;

/** A failure for a client. It has no cause or stack trace, so storing it retains no request. */
public final class ServiceException extends RuntimeException {
  /** Enough to name every sector of a WindowPoSt partition. */
  private static final int MAX_MESSAGE_LENGTH = 1 << 18;

  private final ErrorCode code;

  public ServiceException(ErrorCode code, String message) {
    super(SafeText.toOneLine(message, MAX_MESSAGE_LENGTH), null, false, false);
    this.code = code;
  }

  /** Classifies any exception. The message may still contain server paths. */
  public static ServiceException from(Throwable thrown) {
    Throwable failure = Futures.unwrap(thrown);
    if (failure instanceof ServiceException classified) {
      return classified;
    }
    ErrorCode code =
        switch (failure) {
          case BadInputException _ -> ErrorCode.INVALID_INPUT;
          case FalseStatementException _ -> ErrorCode.FALSE_STATEMENT;
          case InsufficientMemoryException _ -> ErrorCode.INSUFFICIENT_MEMORY;
          case CancellationException _ -> ErrorCode.CANCELLED;
          default -> ErrorCode.INTERNAL;
        };
    String message = failure.getMessage();
    return new ServiceException(code, message == null ? failure.toString() : message);
  }

  /** Returns the error for an unknown {@code name}; {@code type} is a word such as "key". */
  public static ServiceException notFound(String type, String name) {
    return new ServiceException(ErrorCode.NOT_FOUND, "no " + type + " " + SafeText.quote(name));
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
