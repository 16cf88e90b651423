package grotto.server.lotus;

import grotto.api.BadInputException;
import grotto.filecoin.chain.CommitmentCid;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads a JSON-RPC call's parameters in Go's JSON encoding, each by its JSON pointer. */
record Parameters(JsonNode array) {
  long getLong(String pointer) {
    JsonNode node = array.at(pointer);
    require(node.isIntegralNumber() && node.canConvertToLong(), pointer, "an integer");
    return node.longValue();
  }

  boolean getBoolean(String pointer) {
    require(array.at(pointer).isBoolean(), pointer, "a boolean");
    return array.at(pointer).booleanValue();
  }

  String getString(String pointer) {
    require(array.at(pointer).isString(), pointer, "a string");
    return array.at(pointer).stringValue();
  }

  List<JsonNode> getList(String pointer) {
    require(array.at(pointer).isArray(), pointer, "an array");
    return List.copyOf(array.at(pointer).values());
  }

  ByteBuffer getBytes(String pointer) {
    try {
      return ByteBuffer.wrap(Base64.getDecoder().decode(getString(pointer)));
    } catch (IllegalArgumentException e) {
      throw new BadInputException("params" + pointer + ": expected base64", e);
    }
  }

  /** A CID is an object with the one key "/", which a pointer writes as "~1". */
  ByteBuffer getCommitment(String pointer, CommitmentCid type) {
    return ByteBuffer.wrap(type.decode(getString(pointer + "/~1")));
  }

  private static void require(boolean condition, String pointer, String expected) {
    if (!condition) {
      throw new BadInputException("params" + pointer + ": expected " + expected);
    }
  }
}
