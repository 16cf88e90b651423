package grotto.filecoin.vanilla;

import static grotto.filecoin.circuit.SectorSize.NODE_BYTES;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.hash.HashCode;
import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.api.internal.json.JsonErrors;
import grotto.filecoin.chain.Nodes;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import tools.jackson.core.Base64Variants;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.util.ByteBufferBackedInputStream;

/**
 * JSON as Rust writes it: 32-byte values are arrays of numbers, and no record's key is optional.
 */
public final class Json {
  private static final JsonMapper MAPPER = mapper();

  private Json() {}

  /** Reads a document, or throws an error with the path of the invalid value. */
  public static <T> T read(ByteBuffer bytes, Class<T> type) {
    return read(new ByteBufferBackedInputStream(bytes.duplicate()), type);
  }

  /** Like the other {@code read}; does not close {@code in}. */
  static <T> T read(InputStream in, Class<T> type) {
    try {
      return MAPPER.readValue(in, type);
    } catch (JacksonException e) {
      throw JsonErrors.toBadInputException(e);
    }
  }

  /** Decodes the text of a binary value, by the same rules as {@link #read}. */
  public static byte[] decodeBase64(String text) {
    try {
      return Base64Variants.getDefaultVariant().decode(text);
    } catch (IllegalArgumentException e) {
      throw new BadInputException("is not valid base64", e);
    }
  }

  /** Writes a document. */
  public static byte[] write(Object document) {
    return MAPPER.writeValueAsBytes(document);
  }

  /**
   * Calls {@code visitor} with each top-level key and a parser at the start of its value, and stops
   * at the first result.
   */
  public static <T> Optional<T> scanKeys(
      ByteBuffer bytes, BiFunction<String, JsonParser, Optional<T>> visitor) {
    try (JsonParser in = MAPPER.createParser(new ByteBufferBackedInputStream(bytes.duplicate()))) {
      if (in.nextToken() != JsonToken.START_OBJECT) {
        throw new BadInputException("expected a JSON object");
      }
      for (String key; (key = in.nextName()) != null; in.skipChildren()) {
        in.nextToken();
        Optional<T> result = visitor.apply(key, in);
        if (result.isPresent()) {
          return result;
        }
      }
      return Optional.empty();
    } catch (JacksonException e) {
      throw JsonErrors.toBadInputException(e);
    }
  }

  private static JsonMapper mapper() {
    SimpleModule arrays = new SimpleModule();
    addArrayOfBytes(arrays, HashCode.class, HashCode::fromBytes, HashCode::asBytes);
    addArrayOfBytes(
        arrays,
        Element.class,
        bytes -> Nodes.read("a node", MemorySegment.ofArray(bytes), 0),
        Element::toBytes);
    return JsonMapper.builder()
        .addModule(arrays)
        .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
        .changeDefaultNullHandling(_ -> JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .build();
  }

  private static <T> void addArrayOfBytes(
      SimpleModule module, Class<T> type, Function<byte[], T> decode, Function<T, byte[]> encode) {
    module.addDeserializer(
        type,
        new ValueDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) {
            return decode.apply(readBytes(in));
          }
        });
    module.addSerializer(
        type,
        new ValueSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator out, SerializationContext context) {
            out.writeStartArray();
            for (byte b : encode.apply(value)) {
              out.writeNumber(Byte.toUnsignedInt(b));
            }
            out.writeEndArray();
          }
        });
  }

  private static byte[] readBytes(JsonParser in) {
    byte[] bytes = new byte[NODE_BYTES];
    boolean valid = in.isExpectedStartArrayToken();
    for (int i = 0; valid && i < bytes.length; i++) {
      int value = in.nextIntValue(-1);
      bytes[i] = (byte) value;
      valid = value >>> Byte.SIZE == 0;
    }
    if (!valid || in.nextToken() != JsonToken.END_ARRAY) {
      throw new BadInputException("expected an array of 32 numbers from 0 to 255");
    }
    return bytes;
  }
}
