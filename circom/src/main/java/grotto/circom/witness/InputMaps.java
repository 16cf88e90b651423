package grotto.circom.witness;

import grotto.api.BadInputException;
import grotto.api.field.Element;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Flattens inputs given as Java objects to pairs of signal name and value. */
final class InputMaps {
  private final List<Map.Entry<String, BigInteger>> values = new ArrayList<>();

  private InputMaps() {}

  static List<Map.Entry<String, BigInteger>> flatten(Map<String, ?> signals) {
    InputMaps flattener = new InputMaps();
    signals.forEach((name, value) -> flattener.addValue(name, name, value, 1));
    return flattener.values;
  }

  /** Adds a part of a signal; {@code element} is the signal's name with the part's indices. */
  private void addValue(String signal, String element, @Nullable Object value, int depth) {
    if (depth > InputReader.MAX_DEPTH) {
      throw new BadInputException(
          "'%s' exceeds the limit of %d nesting levels".formatted(signal, InputReader.MAX_DEPTH));
    }
    if (value instanceof Map<?, ?> bus) {
      bus.forEach(
          (field, part) -> addValue(element + "." + field, element + "." + field, part, depth + 1));
    } else if (value instanceof List<?> list) {
      int index = 0;
      for (Object part : list) {
        addValue(signal, element + "[" + index++ + "]", part, depth + 1);
      }
    } else if (value != null && value.getClass().isArray()) {
      for (int index = 0; index < Array.getLength(value); index++) {
        addValue(signal, element + "[" + index + "]", Array.get(value, index), depth + 1);
      }
    } else {
      values.add(Map.entry(signal, toInteger(element, value)));
    }
  }

  private static BigInteger toInteger(String element, @Nullable Object value) {
    return switch (value) {
      case BigInteger integer -> integer;
      case Long number -> BigInteger.valueOf(number);
      case Integer number -> BigInteger.valueOf(number);
      case Short number -> BigInteger.valueOf(number);
      case Byte octet -> BigInteger.valueOf(Byte.toUnsignedInt(octet));
      case Boolean bit -> bit ? BigInteger.ONE : BigInteger.ZERO;
      case Element fieldElement -> fieldElement.toBigInteger();
      case String text ->
          IntegerLiterals.parse(text)
              .orElseThrow(
                  () -> new BadInputException(element + " is not " + IntegerLiterals.DESCRIPTION));
      case null -> throw new BadInputException(element + " is null, not an integer");
      default ->
          throw new BadInputException(
              element + " is a " + value.getClass().getName() + ", not an integer");
    };
  }
}
