package grotto.prover.format.internal;

import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.pairing.Pairing;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes JSON documents byte for byte as snarkjs does: indented by one, with no final newline. */
public final class SnarkjsWriter {
  private static final String PROTOCOL = "groth16";

  private SnarkjsWriter() {}

  /** Returns the text of {@code proof.json}. */
  public static String format(Proof proof) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("pi_a", toCoordinates(proof.a()));
    json.put("pi_b", toCoordinates(proof.b()));
    json.put("pi_c", toCoordinates(proof.c()));
    json.put("protocol", PROTOCOL);
    json.put("curve", getCurveName(proof.curve()));
    return formatValue(json);
  }

  /** Returns the text of {@code public.json}. */
  public static String format(List<Element> publicInputs) {
    return formatValue(publicInputs);
  }

  /** Returns the text of {@code verification_key.json}. */
  public static String format(VerifyingKey key) {
    List<Object> alphaBeta =
        Pairing.of(key.curve()).pair(key.alpha(), key.beta()).coefficients().stream()
            .map(SnarkjsWriter::toCoefficients)
            .toList();
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("protocol", PROTOCOL);
    json.put("curve", getCurveName(key.curve()));
    json.put("nPublic", key.publicInputs());
    json.put("vk_alpha_1", toCoordinates(key.alpha()));
    json.put("vk_beta_2", toCoordinates(key.beta()));
    json.put("vk_gamma_2", toCoordinates(key.gamma()));
    json.put("vk_delta_2", toCoordinates(key.delta()));
    json.put("vk_alphabeta_12", List.of(alphaBeta.subList(0, 3), alphaBeta.subList(3, 6)));
    json.put("IC", key.inputs().stream().map(SnarkjsWriter::toCoordinates).toList());
    return formatValue(json);
  }

  private static List<Object> toCoordinates(Point point) {
    Field field = point.group().field();
    List<Element> xyz =
        point.isInfinity()
            ? List.of(field.zero(), field.one(), field.zero())
            : List.of(point.x(), point.y(), field.one());
    return xyz.stream().map(SnarkjsWriter::toCoefficients).toList();
  }

  private static Object toCoefficients(Element value) {
    return value.field().degree() == 1
        ? value
        : List.of(value.coefficient(0), value.coefficient(1));
  }

  private static String getCurveName(Curve curve) {
    return curve == Curve.BN254 ? "bn128" : "bls12381";
  }

  private static String formatValue(Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("\n");
    DefaultIndenter indenter = new DefaultIndenter(" ", "\n");
    ObjectWriteContext style =
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter(separators)
                .withArrayIndenter(indenter)
                .withObjectIndenter(indenter);
          }
        };
    StringWriter text = new StringWriter();
    try (JsonGenerator out = Json.FACTORY.createGenerator(style, text)) {
      writeValue(out, value);
    }
    return text.toString();
  }

  private static void writeValue(JsonGenerator out, Object value) {
    switch (value) {
      case Map<?, ?> members -> {
        out.writeStartObject();
        members.forEach((name, member) -> writeValue(out.writeName(name.toString()), member));
        out.writeEndObject();
      }
      case List<?> items -> {
        out.writeStartArray();
        items.forEach(item -> writeValue(out, item));
        out.writeEndArray();
      }
      case Integer number -> out.writeNumber(number);
      default -> out.writeString(value.toString());
    }
  }
}
