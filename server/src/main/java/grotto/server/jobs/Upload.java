package grotto.server.jobs;

import grotto.prover.engine.Priority;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call's reservation in the {@link RequestBudget}, and its stall timer. Thread-safe. */
public final class Upload implements AutoCloseable {
  /** An estimate of the transport's heap for one open call. */
  public static final long CALL_OVERHEAD_BYTES = 8 << 10;

  /** Less progress than this within the timeout is a stall, so a trickle does not hold memory. */
  private static final long MIN_PROGRESS_BYTES = 64 << 10;

  private final RequestBudget budget;
  private final boolean mayUseReserves;
  private long heldBytes;
  private long heldBytesAtTimerStart;
  private int referenceCount = 1;
  private boolean closed;
  private @Nullable Runnable onTimeout;
  private @Nullable Future<?> timeout;

  Upload(RequestBudget budget, boolean mayUseReserves) {
    this.budget = budget;
    this.mayUseReserves = mayUseReserves;
  }

  /**
   * Reserves the call's overhead and starts the stall timer.
   *
   * @param onStall ends the call with the given error; it runs on the timer's thread
   * @throws ServiceException if the budget is full
   */
  public synchronized void start(Consumer<ServiceException> onStall) {
    addBytes(CALL_OVERHEAD_BYTES);
    onTimeout =
        () ->
            onStall.accept(
                new ServiceException(
                    ErrorCode.UPLOAD_TIMEOUT,
                    "the upload stalled for %d s (daemon.upload_timeout)"
                        .formatted(budget.uploadTimeout().toSeconds())));
    restartTimer();
  }

  /**
   * Reserves {@code byteCount} more bytes, before the transport buffers them.
   *
   * @throws ServiceException if the budget is full
   */
  public synchronized void addBytes(long byteCount) {
    if (closed) {
      return;
    }
    budget.acquire(heldBytes, byteCount, mayUseReserves);
    heldBytes += byteCount;
    if (heldBytes - heldBytesAtTimerStart >= MIN_PROGRESS_BYTES) {
      restartTimer();
    }
  }

  /** Stops the stall timer, because the whole request has arrived. */
  public synchronized void finish() {
    onTimeout = null;
    restartTimer();
  }

  private void restartTimer() {
    if (timeout != null) {
      timeout.cancel(false);
    }
    heldBytesAtTimerStart = heldBytes;
    timeout = onTimeout == null || closed ? null : budget.scheduleTimeout(onTimeout);
  }

  synchronized long heldBytes() {
    return heldBytes;
  }

  /** Keeps the bytes reserved after the call has ended, until {@link #release}. */
  synchronized void retain(Priority priority) {
    if (referenceCount == 0) {
      budget.acquire(0, heldBytes, mayUseReserves);
    } else if (mayUseReserves && priority.compareTo(Priority.HIGH) < 0) {
      budget.requireWithinLimit(heldBytes);
    }
    referenceCount++;
  }

  synchronized void release() {
    if (--referenceCount == 0) {
      budget.release(heldBytes);
    }
  }

  /** Releases the call's reference. Idempotent. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      finish();
      release();
    }
  }
}
