package grotto.circom.witness;

import grotto.api.BadInputException;
import grotto.api.internal.json.JsonErrors;
import grotto.prover.format.internal.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;

/**
 * Streams circom's input JSON as pairs of signal and value. Arrays are flattened in order, and an
 * object is a bus, whose fields are the signals {@code bus.field} or {@code buses[1].field}.
 */
final class InputReader {
  static final int MAX_BYTES = 1 << 30;
  static final int MAX_DEPTH = 64;

  /** Above 2^53, a number with a point or an exponent was rounded by the program that wrote it. */
  private static final BigDecimal MAX_EXACT_DOUBLE = BigDecimal.valueOf(1L << 53);

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength(MAX_BYTES)
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNameLength(IntegerLiterals.MAX_LENGTH)
                  .maxNumberLength(IntegerLiterals.MAX_LENGTH)
                  .maxStringLength(IntegerLiterals.MAX_LENGTH)
                  .build())
          .build();

  private final String name;
  private final JsonParser parser;
  private final BiConsumer<String, BigInteger> sink;

  private InputReader(String name, JsonParser parser, BiConsumer<String, BigInteger> sink) {
    this.name = name;
    this.parser = parser;
    this.sink = sink;
  }

  static void read(Path file, BiConsumer<String, BigInteger> sink) {
    try (InputStream json = Files.newInputStream(file)) {
      requireWithinLimit(file.toString(), Files.size(file));
      read(file.toString(), json, sink);
    } catch (IOException e) {
      throw new BadInputException(file + ": " + InputFiles.describeError(e), e);
    }
  }

  static void read(String name, InputStream json, BiConsumer<String, BigInteger> sink) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
      try {
        new InputReader(name, parser, sink).readDocument();
      } catch (StreamReadException e) {
        String key = parser.streamReadContext().currentName();
        throw key == null ? e : e.prependPath(parser, key);
      }
    } catch (JacksonException e) {
      throw new BadInputException(name + ": " + JsonErrors.toBadInputException(e).getMessage(), e);
    }
  }

  static void requireWithinLimit(String name, long byteCount) {
    if (byteCount > MAX_BYTES) {
      throw new BadInputException(name + ": exceeds the limit of 1 GiB for an input");
    }
  }

  private void readDocument() {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw newBadInputException("expected a JSON object with a key for each input signal");
    }
    readObject("");
    if (parser.nextToken() != null) {
      throw newBadInputException("unexpected content after the object of signals");
    }
  }

  private void readObject(String prefix) {
    for (String key; (key = parser.nextName()) != null; ) {
      parser.nextToken();
      readValue(prefix + key, prefix + key);
    }
  }

  /** Reads a part of a signal; {@code element} is the signal's name with the part's indices. */
  private void readValue(String signal, String element) {
    switch (parser.currentToken()) {
      case START_OBJECT -> readObject(element + ".");
      case START_ARRAY -> {
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
          readValue(signal, element + "[" + index + "]");
        }
      }
      case VALUE_NUMBER_INT -> sink.accept(signal, parser.getBigIntegerValue());
      case VALUE_NUMBER_FLOAT -> sink.accept(signal, readFloatingPoint(element));
      case VALUE_TRUE -> sink.accept(signal, BigInteger.ONE);
      case VALUE_FALSE -> sink.accept(signal, BigInteger.ZERO);
      default -> sink.accept(signal, readString(element));
    }
  }

  private BigInteger readFloatingPoint(String element) {
    BigDecimal number = parser.getDecimalValue();
    if (number.stripTrailingZeros().scale() > 0) {
      throw newBadInputException(element + " is " + parser.getString() + ", not an integer");
    }
    if (number.abs().compareTo(MAX_EXACT_DOUBLE) > 0) {
      throw newBadInputException(
          element + " is " + parser.getString() + ", a rounded number; write out every digit");
    }
    return number.toBigIntegerExact();
  }

  private BigInteger readString(String element) {
    String text = parser.getString();
    return IntegerLiterals.parse(text)
        .orElseThrow(
            () ->
                newBadInputException(
                    element + " is '" + text + "', not " + IntegerLiterals.DESCRIPTION));
  }

  private BadInputException newBadInputException(String cause) {
    return new BadInputException(
        name + ": line " + parser.currentTokenLocation().getLineNr() + ": " + cause);
  }
}
