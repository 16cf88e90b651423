package grotto.server.damocles;

import static grotto.filecoin.ProofRequest.NONE;

import grotto.api.BadInputException;
import grotto.api.internal.json.JsonErrors;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.chain.RegisteredProof;
import grotto.filecoin.circuit.ProofKind;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Parses one line, {@code {"id": N, "task": {...}}}, in which the task is serde's JSON form of
 * {@code C2} or {@code SnapProve} from the crate vc-processors. The C1 output is not copied.
 */
final class RequestParser {
  private static final JsonFactory JSON = new JsonFactory();

  private final byte[] line;
  private final Map<String, Object> fields = new HashMap<>();
  private long id;

  RequestParser(byte[] line) {
    this.line = line;
  }

  /** Returns the request's id if {@link #parse} got as far, and else 0, which no request has. */
  long id() {
    return id;
  }

  ProofRequest parse(DamoclesStage stage) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), line)) {
      requireToken(parser.nextToken(), JsonToken.START_OBJECT, "the request");
      for (String name; (name = parser.nextName()) != null; parser.skipChildren()) {
        JsonToken token = parser.nextToken();
        if (name.equals("id")) {
          id = readLong(parser, name);
        } else if (name.equals("task")) {
          requireToken(token, JsonToken.START_OBJECT, name);
          readTask(parser);
        }
      }
    } catch (JacksonException e) {
      throw JsonErrors.toBadInputException(e);
    }
    return stage == DamoclesStage.C2 ? createCommitRequest() : createUpdateRequest();
  }

  private void readTask(JsonParser parser) {
    for (String name; (name = parser.nextName()) != null; ) {
      JsonToken token = parser.nextToken();
      switch (name) {
        case "c1out" -> {
          requireToken(token, JsonToken.START_OBJECT, name);
          int start = (int) parser.currentTokenLocation().getByteOffset();
          int end = (int) parser.skipChildren().currentLocation().getByteOffset();
          fields.put(name, ByteBuffer.wrap(line).slice(start, end - start));
        }
        case "sector_id", "miner_id" -> fields.put(name, readLong(parser, name));
        case "registered_proof" -> fields.put(name, parser.getString());
        case "comm_r_old", "comm_r_new", "comm_d_new" -> fields.put(name, readBytes(parser, name));
        // The spelling is Damocles's.
        case "vannilla_proofs" -> {
          requireToken(token, JsonToken.START_ARRAY, name);
          List<ByteBuffer> proofs = new ArrayList<>();
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            proofs.add(readBytes(parser, name));
          }
          fields.put(name, proofs.toArray(ByteBuffer[]::new));
        }
        default -> {}
      }
      parser.skipChildren();
    }
  }

  private static long readLong(JsonParser parser, String name) {
    requireToken(parser.currentToken(), JsonToken.VALUE_NUMBER_INT, name);
    return parser.getLongValue();
  }

  private static ByteBuffer readBytes(JsonParser parser, String name) {
    requireToken(parser.currentToken(), JsonToken.START_ARRAY, name);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      long value = readLong(parser, name);
      if (value >>> Byte.SIZE != 0) {
        throw new BadInputException(name + " holds " + value + ", expected a byte");
      }
      bytes.write((int) value);
    }
    return ByteBuffer.wrap(bytes.toByteArray());
  }

  private static void requireToken(JsonToken actual, JsonToken expected, String name) {
    if (actual != expected) {
      String type =
          expected == JsonToken.START_OBJECT
              ? "an object"
              : expected == JsonToken.START_ARRAY ? "an array" : "an integer";
      throw new BadInputException(name + ": expected " + type);
    }
  }

  private <T> T getField(String name, Class<T> type) {
    Object value = fields.get(name);
    if (value == null) {
      throw new BadInputException("the task has no " + name);
    }
    return type.cast(value);
  }

  private ProofRequest createCommitRequest() {
    return ProofRequest.ofCommitOutput(getField("c1out", ByteBuffer.class))
        .withSector(getField("miner_id", Long.class), getField("sector_id", Long.class));
  }

  /** An update proof has the name and number of the first seal proof of its sector size. */
  private ProofRequest createUpdateRequest() {
    return new ProofRequest(
        ProofKind.SNAP,
        0,
        RegisteredProof.ofSealName(getField("registered_proof", String.class)).number(),
        NONE,
        List.of(getField("vannilla_proofs", ByteBuffer[].class)),
        0,
        0,
        NONE,
        0,
        getField("comm_r_old", ByteBuffer.class),
        getField("comm_r_new", ByteBuffer.class),
        getField("comm_d_new", ByteBuffer.class));
  }
}
