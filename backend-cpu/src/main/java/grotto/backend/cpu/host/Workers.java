package grotto.backend.cpu.host;

import grotto.api.Checkpoint;
import grotto.api.internal.Futures;
import grotto.api.internal.Parallel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

/**
 * A device's threads. Each running loop has its own ForkJoinPool, so a job that is paused at a
 * {@link Checkpoint} blocks no other; permits keep the number of busy threads within the limit.
 */
public final class Workers implements AutoCloseable {
  private final int threads;
  private final Semaphore permits;
  private final ObjectPool<ForkJoinPool> forkJoinPools;
  private volatile boolean closed;

  /** Starts no thread until one is needed. */
  public Workers(int threads) {
    this.threads = threads;
    this.permits = new Semaphore(threads, true);
    this.forkJoinPools = new ObjectPool<>(() -> new ForkJoinPool(threads));
  }

  /** Returns the maximum number of concurrently running threads. */
  public int threads() {
    return threads;
  }

  /** Does {@link Parallel#forRanges} on these threads. The body must not start another loop. */
  public void forRanges(long count, long grain, Parallel.Range body) {
    Parallel.Range limited =
        (from, to) -> {
          permits.acquireUninterruptibly();
          try {
            ensureOpen();
            body.run(from, to);
          } finally {
            permits.release();
          }
        };
    ensureOpen();
    if (count <= grain) {
      Parallel.forRanges(count, grain, limited);
      return;
    }
    Runnable hook = Checkpoint.currentHook();
    Runnable loop =
        () -> Checkpoint.runWithHook(hook, () -> Parallel.forRanges(count, grain, limited));
    try {
      forkJoinPools.withInstance(pool -> Futures.join(CompletableFuture.runAsync(loop, pool)));
    } finally {
      if (closed) {
        close();
      }
    }
  }

  /** Throws if the device is closed. */
  public void ensureOpen() {
    if (closed) {
      throw new IllegalStateException("the device is closed");
    }
  }

  @Override
  public void close() {
    closed = true;
    forkJoinPools.drain(ForkJoinPool::close);
  }
}
