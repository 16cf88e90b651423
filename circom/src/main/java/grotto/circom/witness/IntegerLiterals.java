package grotto.circom.witness;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The integer strings that circom's JavaScript host accepts, with a sign allowed in any radix. */
final class IntegerLiterals {
  static final int MAX_LENGTH = 1000;
  static final String DESCRIPTION = "a decimal integer, or one prefixed with 0x, 0o or 0b";

  private static final Pattern INTEGER =
      Pattern.compile("([+-]?)(?:0x(\\p{XDigit}+)|0o([0-7]+)|0b([01]+)|(\\d+))");
  private static final int[] RADIX_BY_GROUP = {0, 0, 16, 8, 2, 10};

  private IntegerLiterals() {}

  static Optional<BigInteger> parse(String text) {
    Matcher matcher = INTEGER.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (text.length() > MAX_LENGTH || !matcher.matches()) {
      return Optional.empty();
    }
    int group = 2;
    while (matcher.group(group) == null) {
      group++;
    }
    return Optional.of(
        new BigInteger(matcher.group(1) + matcher.group(group), RADIX_BY_GROUP[group]));
  }
}
