package grotto.api.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Removes the wrappers that futures put around a failure. */
public final class Futures {
  private Futures() {}

  /** Returns the failure as it was thrown. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean isWrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return isWrapper && cause != null ? unwrap(cause) : failure;
  }

  /** Waits for a result, and rethrows an unchecked failure as it was thrown. */
  public static <T> T join(CompletableFuture<T> future) {
    try {
      // A dependent stage wraps a CancellationException, which join would replace by a new one.
      return future.copy().join();
    } catch (CompletionException e) {
      switch (unwrap(e)) {
        case RuntimeException cause -> throw cause;
        case Error cause -> throw cause;
        default -> throw e;
      }
    }
  }
}
