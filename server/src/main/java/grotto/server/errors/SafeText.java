package grotto.server.errors;

import com.google.common.base.Ascii;
import java.util.regex.Pattern;

/** Escapes client-supplied text for a log or a terminal. */
public final class SafeText {
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final int MAX_LENGTH = 1000;

  private SafeText() {}

  /** Escapes line breaks and other control characters, after truncating to 1,000 characters. */
  public static String toOneLine(String text) {
    return toOneLine(text, MAX_LENGTH);
  }

  static String toOneLine(String text, int maxLength) {
    return INVISIBLE
        .matcher(Ascii.truncate(text, maxLength, "..."))
        .replaceAll(match -> "\\\\u%04x".formatted(match.group().codePointAt(0)));
  }

  /** Like {@link #toOneLine(String)}, in double quotes that {@code text} cannot close. */
  public static String quote(String text) {
    return '"' + toOneLine(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }
}
