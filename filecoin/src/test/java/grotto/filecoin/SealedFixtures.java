package grotto.filecoin;

import grotto.api.field.Element;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Requests that Filecoin's own library made from really sealed sectors, and methods that modify
 * them.
 */
final class SealedFixtures {
  static final JsonMapper JSON = JsonMapper.shared();

  private SealedFixtures() {}

  static byte[] file(String name) {
    try {
      return Files.readAllBytes(Path.of(System.getProperty("grotto.fixtures"), "filecoin", name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ProofRequest request(String name) {
    return ProofRequest.read(file(name + ".json"));
  }

  static ProofRequest edited(String name, Consumer<ObjectNode> edit) {
    ObjectNode json = (ObjectNode) JSON.readTree(file(name + ".json"));
    edit.accept(json);
    return ProofRequest.read(JSON.writeValueAsBytes(json));
  }

  /** Edits the last of a request's bincode proofs in place. */
  static ProofRequest withBincode(String name, Consumer<ByteBuffer> edit) {
    ProofRequest request = request(name);
    edit.accept(request.vanillaProofs().getLast().order(ByteOrder.LITTLE_ENDIAN));
    return request;
  }

  static byte[] wrappedC1() {
    return decode(JSON.readTree(file("porep-2k.json")).get("vanillaProof"));
  }

  static byte[] bareC1() {
    return decode(JSON.readTree(wrappedC1()).get("Phase1Out"));
  }

  static ProofRequest withC1(Consumer<ObjectNode> edit) {
    ObjectNode c1 = (ObjectNode) JSON.readTree(bareC1());
    edit.accept(c1);
    return ProofRequest.read(JSON.writeValueAsBytes(c1)).withSector(1000, 1);
  }

  /** A single partition's public inputs, as the harness prints them. */
  static String inputs(ProofRequest request) {
    return formatInputs(FilecoinStatement.of(request).publicInputs(0));
  }

  static String readUpstreamInputs(String name) {
    return new String(file(name + ".inputs"), StandardCharsets.US_ASCII);
  }

  static String formatInputs(List<Element> inputs) {
    return inputs.stream()
        .map(Element::toBigInteger)
        .map(input -> input.toString(16))
        .collect(Collectors.joining(" ", "", "\n"));
  }

  private static byte[] decode(JsonNode base64) {
    return Base64.getDecoder().decode(base64.asString());
  }
}
