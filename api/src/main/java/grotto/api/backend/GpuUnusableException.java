package grotto.api.backend;

import grotto.api.BackendException;
import org.jspecify.annotations.Nullable;

/**
 * A GPU is present, but the backend cannot use it. Automatic selection reports this, whereas it
 * ignores a {@link BackendUnavailableException}.
 */
public final class GpuUnusableException extends BackendException {
  /**
   * Creates the message "reason; remedy".
   *
   * @param reason what is wrong, such as "NVRTC is not installed"
   * @param remedy what the user can do about it
   */
  public GpuUnusableException(String reason, String remedy) {
    this(reason, remedy, null);
  }

  /** Creates the message "reason; remedy", with the driver's failure as the cause. */
  public GpuUnusableException(String reason, String remedy, @Nullable Throwable cause) {
    super(reason + "; " + remedy, cause);
  }
}
