package grotto.prover.retry;

import com.google.common.base.Throwables;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.GrottoException;
import grotto.api.internal.Futures;
import java.util.concurrent.CancellationException;

/** Converts whatever work threw to a {@link GrottoException} or a cancellation. */
public final class Failures {
  private Failures() {}

  /** Attributes an unknown failure to the machine. */
  public static RuntimeException translate(Throwable thrown) {
    return switch (Futures.unwrap(thrown)) {
      case GrottoException known -> known;
      case CancellationException cancelled -> cancelled;
      case Throwable other -> new BackendException(other.toString(), other);
    };
  }

  /**
   * Like the other {@code translate}, for work on a key. The JVM reports an unreadable page of a
   * mapped file as an {@link InternalError}, and a proof maps only its key's files.
   */
  public static RuntimeException translate(String keyName, Throwable thrown) {
    if (Throwables.getCausalChain(thrown).stream().anyMatch(Failures::isPageFault)) {
      return new BadInputException(
          keyName + ": the key file was truncated or became unreadable while it was open", thrown);
    }
    return translate(thrown);
  }

  private static boolean isPageFault(Throwable failure) {
    return failure instanceof InternalError
        && String.valueOf(failure.getMessage()).contains("unsafe memory access");
  }
}
