package grotto.api.internal.json;

import grotto.api.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/**
 * Translates Jackson's exceptions into one-line messages about the user's document. Jackson's own
 * text names its classes and features, so it is only matched, never passed on.
 */
public final class JsonErrors {
  private static final int MAX_QUOTED_LENGTH = 160;

  /** Jackson has no error codes. {@code message} may refer to the groups of {@code pattern}. */
  private record Rule(Pattern pattern, String message) {
    Rule(String pattern, String message) {
      this(Pattern.compile(pattern, Pattern.DOTALL), message);
    }
  }

  private static final List<Rule> SYNTAX_RULES =
      List.of(
          new Rule("^Non-standard token '([^']*)'", "%s is not an integer or any other JSON value"),
          new Rule(
              "\\(non-standard\\) comment|^Unexpected character \\('#'", "JSON has no comments"),
          new Rule("^Duplicate [^\"]*\"(.*)\"", "the key \"%s\" appears twice"),
          new Rule("^Unexpected end-of-input", "the document is truncated"),
          new Rule("^Invalid UTF-|^Invalid surrogate", "the text is not valid UTF-8"),
          new Rule("Leading zeroes", "a number has a leading zero"),
          new Rule("plus signs?", "a number has a plus sign"),
          new Rule(
              "(?i)hex(adecimal)? (number|literal)|\\('[xX]' ",
              "a hexadecimal number needs quotes"),
          new Rule("^Unexpected character \\(''' ", "strings and keys need double quotes"),
          new Rule(
              "^Unexpected character \\('([\\]}])'.*(expected a (valid )?value|to start property name)",
              "a value is missing before '%s'; JSON has no trailing commas"),
          new Rule(
              "^Unexpected character \\('(.)'.*expecting comma", "a comma is missing before '%s'"),
          new Rule(
              "^Unexpected character \\('(.)'.*expecting a colon",
              "a colon is missing before '%s'"),
          new Rule(
              "^Unexpected character \\('[ -~]'.*to start property name",
              "keys need double quotes"),
          new Rule(
              "^Unrecognized token '([^']*)'",
              "%s is not a JSON value; strings need double quotes"),
          new Rule("^Unexpected close marker '(.)'", "'%s' does not match an opening bracket"),
          new Rule("^Unexpected character \\('([!-~])'", "unexpected character '%s'"),
          new Rule(
              "^(Unexpected|Illegal) (unquoted )?character",
              "unexpected control or non-ASCII character"),
          new Rule("^Unrecognized character escape", "a string has an invalid escape"),
          new Rule("(?i)base64", "a string is not valid Base64"),
          new Rule("^Numeric value \\((.*?)\\) out of range", "%s is out of range"));

  private static final Pattern LIMIT = Pattern.compile("^(.*?) \\(\\d+\\) exceeds .*?\\((\\d+)");

  private JsonErrors() {}

  /** Returns the cause and its location, without the document's name. */
  public static BadInputException toBadInputException(JacksonException e) {
    String path =
        e.getPath().stream()
            .map(step -> step.getIndex() < 0 ? step.getPropertyName() : "" + step.getIndex())
            .collect(Collectors.joining("/"));
    return new BadInputException(describe(e) + (path.isEmpty() ? "" : ", at " + quote(path)), e);
  }

  private static String describe(JacksonException e) {
    String original = Objects.toString(e.getOriginalMessage(), "");
    if (e.getCause() instanceof BadInputException cause) {
      return String.valueOf(cause.getMessage());
    }
    return switch (e) {
      case JacksonIOException _ -> "cannot be read: " + original;
      case StreamConstraintsException _ -> "exceeds a limit" + describeLimit(original);
      case UnexpectedEndOfInputException _ -> describeSyntax(e, "Unexpected end-of-input");
      case StreamReadException _ -> describeSyntax(e, original);
      default ->
          original.startsWith("Invalid `null`")
              ? "a value is missing"
              : "a value is missing or has the wrong type";
    };
  }

  private static String describeLimit(String original) {
    Matcher limit = LIMIT.matcher(original);
    return limit.find()
        ? ": "
            + limit.group(1).toLowerCase(Locale.ROOT)
            + " exceeds the maximum of "
            + limit.group(2)
        : "";
  }

  private static String describeSyntax(JacksonException e, String original) {
    TokenStreamLocation location = e.getLocation();
    String prefix =
        "is not valid JSON"
            + (location == null || location.getLineNr() < 1
                ? ""
                : " at line " + location.getLineNr());
    for (Rule rule : SYNTAX_RULES) {
      Matcher match = rule.pattern().matcher(original);
      if (match.find()) {
        String argument = rule.message().contains("%s") ? quote(match.group(1)) : "";
        return prefix + ": " + rule.message().replace("%s", argument);
      }
    }
    return prefix;
  }

  /** Makes text from the document safe for a one-line message. */
  private static String quote(String text) {
    String printable = text.replaceAll("[^ -~]", "?");
    return printable.length() <= MAX_QUOTED_LENGTH
        ? printable
        : printable.substring(0, MAX_QUOTED_LENGTH) + "...";
  }
}
