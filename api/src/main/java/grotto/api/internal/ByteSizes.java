package grotto.api.internal;

import java.util.Locale;

/** Formats byte counts. */
public final class ByteSizes {
  private ByteSizes() {}

  /** Formats {@code bytes} with a binary unit, such as "1.5 GiB". */
  public static String formatBytes(long bytes) {
    int power = Math.min(4, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
    return power == 0
        ? bytes + " bytes"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGT".charAt(power - 1));
  }
}
