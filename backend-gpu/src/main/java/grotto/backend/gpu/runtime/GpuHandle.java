package grotto.backend.gpu.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import grotto.api.backend.Handle;
import java.util.concurrent.atomic.AtomicBoolean;

/** A handle on {@link EvictableBuffers} data. */
public abstract class GpuHandle implements Handle {
  private final Gpu gpu;
  private final EvictableBuffers data;
  private final AtomicBoolean open = new AtomicBoolean(true);

  /** Takes ownership of {@code data}. */
  protected GpuHandle(Gpu gpu, EvictableBuffers data) {
    gpu.checkOpen();
    this.gpu = gpu;
    this.data = data;
  }

  /**
   * Casts {@code handle} to {@code type}, after checking that it is open and belongs to {@code
   * gpu}.
   */
  public static <T extends GpuHandle> T requireOwned(Gpu gpu, Handle handle, Class<T> type) {
    checkArgument(
        type.isInstance(handle) && ((GpuHandle) handle).gpu == gpu,
        "handle %s is not a %s of this device",
        handle,
        type.getSimpleName());
    T owned = type.cast(handle);
    owned.checkOpen();
    return owned;
  }

  /** Returns the device. */
  protected final Gpu gpu() {
    return gpu;
  }

  /** Returns the data. */
  public final EvictableBuffers data() {
    checkOpen();
    return data;
  }

  /** Runs {@code loader}, and closes this handle if it throws. */
  protected final void initialize(Runnable loader) {
    try {
      loader.run();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Throws {@link IllegalStateException} if the handle or its device is closed. */
  public final void checkOpen() {
    gpu.checkOpen();
    checkState(open.get(), "the handle is closed");
  }

  @Override
  public void close() {
    if (open.getAndSet(false)) {
      data.close();
    }
  }
}
