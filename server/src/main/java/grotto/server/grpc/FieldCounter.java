package grotto.server.grpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;

/**
 * Limits the number of fields in a protobuf message. A repeated or unknown field takes 3 bytes on
 * the wire and about 100 on the heap, so a limit on bytes alone does not bound the heap.
 */
final class FieldCounter {
  /** A WindowPoSt partition, the largest valid request, has 2,349 vanilla proofs. */
  private static final int MAX_FIELD_COUNT = 16_384;

  private FieldCounter() {}

  static void requireWithinLimit(ByteString message, Descriptor type) throws IOException {
    if (countFields(message.newCodedInput(), type) > MAX_FIELD_COUNT) {
      throw new InvalidProtocolBufferException("it has more than " + MAX_FIELD_COUNT + " fields");
    }
  }

  private static int countFields(CodedInputStream input, Descriptor type) throws IOException {
    int count = 0;
    while (count <= MAX_FIELD_COUNT && !input.isAtEnd()) {
      int tag = input.readTag();
      int wireType = WireFormat.getTagWireType(tag);
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      count++;
      if (wireType == WireFormat.WIRETYPE_START_GROUP) {
        throw new InvalidProtocolBufferException("proto3 has no groups");
      } else if (wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED
          && field != null
          && field.getType() == FieldDescriptor.Type.MESSAGE) {
        int outerLimit = input.pushLimit(input.readRawVarint32());
        count += countFields(input, field.getMessageType());
        input.popLimit(outerLimit);
      } else {
        input.skipField(tag);
      }
    }
    return count;
  }
}
