package grotto.server.jobs;

import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the heap that requests occupy from their first byte until their jobs end. Above the limit
 * are two reserves: one for PoSts, so that queued PoReps do not exclude a WindowPoSt, and one for
 * small calls, so that nothing excludes a WinningPoSt or a health check.
 */
public final class RequestBudget implements AutoCloseable {
  private static final long SMALL_CALL_BYTES = 256 << 10;
  private static final long SMALL_CALL_RESERVE_BYTES = 16 << 20;

  private final long limit;
  private final Duration uploadTimeout;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("grotto-upload-timer").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());
  private long usedBytes;

  public RequestBudget(long limit, Duration uploadTimeout) {
    this.limit = limit;
    this.uploadTimeout = uploadTimeout;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Starts accounting for a circom request, which may not use the reserves. */
  public Upload openUpload() {
    return new Upload(this, false);
  }

  /** Starts accounting for a Filecoin request or a control call, which may use the reserves. */
  public Upload openReservedUpload() {
    return new Upload(this, true);
  }

  public synchronized long usedBytes() {
    return usedBytes;
  }

  /** Adds {@code moreBytes} to a request that holds {@code heldBytes}, or throws. */
  synchronized void acquire(long heldBytes, long moreBytes, boolean mayUseReserves) {
    long requestBytes = heldBytes + moreBytes;
    long capacity = limit;
    if (mayUseReserves) {
      capacity += limit / 4 + (requestBytes <= SMALL_CALL_BYTES ? SMALL_CALL_RESERVE_BYTES : 0);
    }
    if (usedBytes + moreBytes > capacity) {
      throw newLimitException(requestBytes > capacity ? ErrorCode.TOO_LARGE : ErrorCode.OVERLOADED);
    }
    usedBytes += moreBytes;
  }

  /** Rejects a large request that could arrive only by using the PoSt reserve. */
  synchronized void requireWithinLimit(long requestBytes) {
    if (usedBytes > limit && requestBytes > SMALL_CALL_BYTES) {
      throw newLimitException(ErrorCode.OVERLOADED);
    }
  }

  synchronized void release(long bytes) {
    usedBytes -= bytes;
  }

  Future<?> scheduleTimeout(Runnable action) {
    return timer.schedule(action, uploadTimeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  Duration uploadTimeout() {
    return uploadTimeout;
  }

  private ServiceException newLimitException(ErrorCode code) {
    return new ServiceException(
        code,
        "the daemon holds at most " + limit + " bytes of requests (daemon.max_request_bytes)");
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
