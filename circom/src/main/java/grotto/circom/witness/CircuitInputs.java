package grotto.circom.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The values of a circuit's input signals, as in circom's {@code input.json}. Arrays are flattened
 * in order, and an object is a bus. JSON is parsed, and its errors reported, by each calculation.
 */
public final class CircuitInputs {
  private static final String DEFAULT_NAME = "input";

  private final String name;
  private final Consumer<BiConsumer<String, BigInteger>> source;

  private CircuitInputs(String name, Consumer<BiConsumer<String, BigInteger>> source) {
    this.name = name;
    this.source = source;
  }

  /**
   * Copies values from a map whose keys are signal names. A value is a {@code BigInteger}, {@code
   * Long}, {@code Integer}, {@code Short}, {@code Byte} (read as unsigned), {@code Boolean}, {@code
   * Element} or integer string; an array or {@code List} of values; or a {@code Map} for a bus.
   *
   * @throws BadInputException naming a signal whose value is none of these
   */
  public static CircuitInputs of(Map<String, ?> signals) {
    List<Map.Entry<String, BigInteger>> values = InputMaps.flatten(signals);
    return new CircuitInputs(
        DEFAULT_NAME,
        sink -> values.forEach(entry -> sink.accept(entry.getKey(), entry.getValue())));
  }

  /** Returns the inputs in a JSON string. */
  public static CircuitInputs parse(String json) {
    return wrapBytes(DEFAULT_NAME, json.getBytes(UTF_8));
  }

  /** Returns the inputs in a copy of encoded JSON; {@code name} appears in error messages. */
  public static CircuitInputs parse(String name, byte[] json) {
    return wrapBytes(name, json.clone());
  }

  /**
   * Reads JSON to the end of a stream, which stays open; {@code name} appears in error messages.
   *
   * @throws BadInputException if the stream holds more than 1 GiB
   */
  public static CircuitInputs read(String name, InputStream json) throws IOException {
    byte[] bytes = json.readNBytes(InputReader.MAX_BYTES + 1);
    InputReader.requireWithinLimit(name, bytes.length);
    return wrapBytes(name, bytes);
  }

  /** Returns the inputs in a JSON file, which each calculation streams anew. */
  public static CircuitInputs read(Path file) {
    return new CircuitInputs(file.toString(), sink -> InputReader.read(file, sink));
  }

  private static CircuitInputs wrapBytes(String name, byte[] json) {
    return new CircuitInputs(
        name, sink -> InputReader.read(name, new ByteArrayInputStream(json), sink));
  }

  String name() {
    return name;
  }

  /** Passes each value, with the name of its signal, to {@code sink}. */
  void forEachValue(BiConsumer<String, BigInteger> sink) {
    source.accept(sink);
  }
}
