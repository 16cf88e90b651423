package grotto.app.common;

import com.google.common.primitives.Ints;
import grotto.api.BadInputException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers for the values of settings, the same for flags, the environment and the file. */
public final class Values {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *(?:([KMGT])(I?B)?|B)?");

  private Values() {}

  /** Parses a non-negative integer. */
  public static int parseCount(String text) {
    Integer value = Ints.tryParse(text);
    if (value == null || value < 0) {
      throw new BadInputException("'" + text + "' is not a non-negative integer");
    }
    return value;
  }

  /** Parses bytes, plain or with a unit: GB counts in thousands; GiB, and G alone, in 1024s. */
  public static long parseBytes(String text) {
    Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new BadInputException("'" + text + "' is not a size such as 512MiB, 1.5GiB or 40GB");
    }
    int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
    BigDecimal unit = BigDecimal.valueOf("B".equals(size.group(3)) ? 1000 : 1024).pow(power);
    return new BigDecimal(size.group(1))
        .multiply(unit)
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }
}
