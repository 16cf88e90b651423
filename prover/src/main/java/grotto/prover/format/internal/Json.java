package grotto.prover.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.json.JsonErrors;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/**
 * A value in a JSON document, and its path for messages. Scalars stay text, so that no number is
 * rounded. It uses only Jackson's streaming API, since the mapper takes longer to initialize than a
 * proof takes to verify.
 *
 * @param value a string, or a list or map of such values
 */
public record Json(String path, Object value) {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_TOKENS = 1_100_000;
  private static final int MAX_DEPTH = 16;
  private static final int MAX_TEXT_LENGTH = 1000;
  private static final int MAX_DESCRIBED_KEYS = 6;
  private static final Pattern INTEGER = Pattern.compile("-?[0-9]+|0[xX][0-9a-fA-F]+");
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength(MAX_BYTES)
                  .maxTokenCount(MAX_TOKENS)
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(MAX_TEXT_LENGTH)
                  .maxNumberLength(MAX_TEXT_LENGTH)
                  .maxNameLength(MAX_TEXT_LENGTH)
                  .build())
          .build();

  /** Parses a document. If the stream holds another known format, the error names that. */
  public static Json parse(InputStream stream) throws IOException {
    InputStream in = new BufferedInputStream(stream);
    in.mark(FileKind.HEADER_BYTES);
    FileKind kind = FileKind.detect(MemorySegment.ofArray(in.readNBytes(FileKind.HEADER_BYTES)));
    in.reset();
    if (kind != FileKind.JSON && kind != FileKind.UNKNOWN) {
      throw new BadInputException("is " + kind + ", not " + FileKind.JSON);
    }
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), in)) {
      if (parser.nextToken() == null) {
        throw new BadInputException("is empty");
      }
      Object root = readValue(parser);
      if (parser.nextToken() != null) {
        throw new BadInputException("has more text after its JSON value");
      }
      return new Json("", root);
    } catch (JacksonException e) {
      throw JsonErrors.toBadInputException(e);
    }
  }

  /** Parses comma-separated values in UTF-8 as a list. */
  public static Json parseSequence(InputStream in) throws IOException {
    String text = new String(in.readNBytes(MAX_BYTES + 1), UTF_8).replaceFirst("^\\uFEFF", "");
    return parse(new ByteArrayInputStream(("[" + text + "]").getBytes(UTF_8)));
  }

  private static Object readValue(JsonParser parser) {
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      List<Object> items = new ArrayList<>(3);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(readValue(parser));
      }
      return items;
    }
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      Map<String, Object> members = new LinkedHashMap<>();
      for (String name; (name = parser.nextName()) != null; ) {
        parser.nextToken();
        members.put(name, readValue(parser));
      }
      return members;
    }
    return parser.getString();
  }

  /** Returns whether this is a list. */
  public boolean isList() {
    return value instanceof List;
  }

  /** Returns whether this is an object with any of {@code aliases} as a key. */
  boolean has(String... aliases) {
    return value instanceof Map<?, ?> members
        && Arrays.stream(aliases).anyMatch(members::containsKey);
  }

  /** Returns the member that has exactly one of {@code aliases} as its key. */
  Json get(String... aliases) {
    List<String> keys = Arrays.stream(aliases).filter(this::has).toList();
    if (keys.size() > 1) {
      throw new BadInputException("has both \"" + String.join("\" and \"", keys) + "\"");
    }
    Object member = keys.isEmpty() ? null : ((Map<?, ?>) value).get(keys.getFirst());
    if (member == null) {
      throw new BadInputException("has no \"" + aliases[0] + "\"");
    }
    return new Json(keys.getFirst(), member);
  }

  /** Returns an item of a list. */
  public Json get(int index) {
    return new Json(path + "[" + index + "]", getItems().get(index));
  }

  /** Returns the length of a list. */
  public int size() {
    return getItems().size();
  }

  /** Returns the items of nested lists, in order. */
  public List<Json> flatten() {
    return isList()
        ? IntStream.range(0, size())
            .mapToObj(this::get)
            .flatMap(item -> item.flatten().stream())
            .toList()
        : List.of(this);
  }

  /** Returns a phrase that lists an object's first keys, or an empty string. */
  String describeKeys() {
    return value instanceof Map<?, ?> members && !members.isEmpty()
        ? members.keySet().stream()
            .limit(MAX_DESCRIBED_KEYS)
            .map(key -> new Json(path, key).toText())
            .collect(
                joining(
                    ", ", " (with the keys ", members.size() > MAX_DESCRIBED_KEYS ? ", ...)" : ")"))
        : "";
  }

  /** Returns a scalar's text, sanitized for a one-line message. */
  String toText() {
    return value instanceof String text ? text.replaceAll("[^ -~]", "?") : "?";
  }

  /** Reads a decimal or hexadecimal integer, quoted or not. */
  BigInteger toInteger() {
    if (!(value instanceof String text) || !INTEGER.matcher(text).matches()) {
      throw newBadInputException("is not an integer");
    }
    boolean hex = text.regionMatches(true, 0, "0x", 0, 2);
    return hex ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
  }

  /** Reads an integer in [0, p), and never reduces one outside it. */
  Element toElement(PrimeField field) {
    BigInteger integer = toInteger();
    if (!field.contains(integer)) {
      throw newOutOfRangeException();
    }
    return field.of(integer);
  }

  BadInputException newOutOfRangeException() {
    return newBadInputException(
        "is out of range: it must be at least 0 and below the field's prime");
  }

  BadInputException newBadInputException(String problem) {
    return new BadInputException((path.startsWith("[") ? "entry " + path : path) + " " + problem);
  }

  private List<?> getItems() {
    if (!(value instanceof List<?> items)) {
      throw newBadInputException("is not a list");
    }
    return items;
  }
}
