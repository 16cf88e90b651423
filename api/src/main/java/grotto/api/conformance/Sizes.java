package grotto.api.conformance;

import grotto.api.backend.DeviceInfo;

/**
 * The input sizes of the checks.
 *
 * @param exhaustiveLog every power-of-two range up to 2^exhaustiveLog is checked in every mode
 * @param maxLog if above exhaustiveLog, the range of 2^maxLog is checked in one mode
 */
record Sizes(int exhaustiveLog, int maxLog) {
  private static final int GPU_EXHAUSTIVE_LOG = 18;
  private static final int HOST_EXHAUSTIVE_LOG = 14;

  static Sizes of(DeviceInfo device, int maxLog) {
    return new Sizes(
        Math.min(maxLog, device.gpu() ? GPU_EXHAUSTIVE_LOG : HOST_EXHAUSTIVE_LOG), maxLog);
  }

  boolean hasLarge() {
    return maxLog > exhaustiveLog;
  }

  /** Returns the size of the checks that vary something other than the size. */
  int medium() {
    return (1 << Math.max(3, exhaustiveLog - 2)) + 5;
  }
}
