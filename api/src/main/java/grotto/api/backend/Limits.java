package grotto.api.backend;

/**
 * What an open device may use. {@link Long#MAX_VALUE} bytes means whatever is free.
 *
 * @param threads the number of host threads
 * @param hostBytes host memory, pinned buffers included and mapped keys not
 * @param deviceBytes memory on the device
 */
public record Limits(int threads, long hostBytes, long deviceBytes) {
  public Limits {
    if (threads < 1 || hostBytes < 1 || deviceBytes < 1) {
      throw new IllegalArgumentException(
          "threads, hostBytes and deviceBytes must be positive: threads=%s, hostBytes=%s, deviceBytes=%s"
              .formatted(threads, hostBytes, deviceBytes));
    }
  }

  /** Allows every processor and all free memory. */
  public static Limits none() {
    return new Limits(Runtime.getRuntime().availableProcessors(), Long.MAX_VALUE, Long.MAX_VALUE);
  }
}
