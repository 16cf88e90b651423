package grotto.backend.gpu.runtime;

import static java.util.Objects.requireNonNull;

import grotto.api.field.Field;
import grotto.api.internal.Futures;
import grotto.backend.gpu.driver.Driver;
import grotto.backend.gpu.driver.Program;
import grotto.backend.gpu.source.KernelFile;
import grotto.backend.gpu.source.KernelSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The kernels of one source file on a device, compiled on the first launch or by {@link
 * #compileAsync}.
 */
public final class Kernels {
  private final KernelSource source;
  private final Driver driver;
  private final KernelCache cache;
  private final Executor compileExecutor;
  private @Nullable CompletableFuture<Program> program;

  Kernels(
      KernelFile file,
      @Nullable Field field,
      Driver driver,
      KernelCache cache,
      Executor compileExecutor) {
    this.source = new KernelSource(file, field, driver.properties());
    this.driver = driver;
    this.cache = cache;
    this.compileExecutor = compileExecutor;
  }

  /** Returns the work-group size. */
  public int groupSize() {
    return source.groupSize();
  }

  /** Returns the number of threads that are resident on the device at full occupancy. */
  public int residentThreads() {
    return source.residentThreads();
  }

  /** Starts compiling in the background, unless compilation has completed or is in progress. */
  public synchronized void compileAsync() {
    if (program == null || program.isCompletedExceptionally()) {
      program = CompletableFuture.supplyAsync(() -> cache.load(driver, source), compileExecutor);
    }
  }

  Program awaitProgram() {
    CompletableFuture<Program> pending;
    synchronized (this) {
      compileAsync();
      pending = requireNonNull(program);
    }
    return Futures.join(pending);
  }

  @Override
  public String toString() {
    return source.toString();
  }

  synchronized void close() {
    if (program != null && program.isDone() && !program.isCompletedExceptionally()) {
      program.join().close();
    }
  }
}
