package grotto.app.bench;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Sizes as users write them: {@code 2^20} or {@code 1500000}. */
final class Sizes implements ITypeConverter<Long> {
  private static final int MAX_LOG = 30;
  private static final Pattern SIZE = Pattern.compile("2\\^(\\d{1,2})|(\\d{1,10})");

  @Override
  public Long convert(String text) {
    Matcher matcher = SIZE.matcher(text);
    if (matcher.matches()) {
      long size =
          matcher.group(1) == null
              ? Long.parseLong(text)
              : 1L << Math.min(MAX_LOG + 1, Integer.parseInt(matcher.group(1)));
      if (size >= 1 && size <= 1L << MAX_LOG) {
        return size;
      }
    }
    throw new TypeConversionException(
        "'" + text + "' is not a size from 1 to 2^" + MAX_LOG + ", such as 2^20 or 1500000");
  }

  static String format(long size) {
    return Long.bitCount(size) == 1 && size > 1
        ? "2^" + Long.numberOfTrailingZeros(size)
        : Long.toString(size);
  }
}
