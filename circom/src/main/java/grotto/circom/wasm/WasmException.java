package grotto.circom.wasm;

import org.jspecify.annotations.Nullable;

/** A module is invalid, exceeds a limit, or has trapped. */
public final class WasmException extends RuntimeException {
  /** The cause, as far as users can act on it. */
  public enum Kind {
    CIRCOM_1,
    MEMORY_LIMIT,
    OTHER
  }

  private final Kind kind;

  public WasmException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public WasmException(Kind kind, String message) {
    this(kind, message, null);
  }

  public Kind kind() {
    return kind;
  }
}
