package grotto.prover.format.internal;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.Field;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.VerifyingKey;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads proofs, public inputs and verifying keys in the JSON of snarkjs and its ecosystem. */
public final class SnarkjsReader {
  /** Early snarkjs releases write "groth", and {@code vk_alfa_1} for {@code vk_alpha_1}. */
  private static final Set<String> PROTOCOLS = Set.of("groth16", "groth");

  private static final String[] ALPHA_KEYS = {"vk_alpha_1", "vk_alfa_1"};
  private static final String[] PUBLIC_INPUT_KEYS = {"publicSignals", "pub_signals"};
  private static final Map<String, Curve> CURVES =
      Map.of(
          "bn128", Curve.BN254,
          "bn254", Curve.BN254,
          "altbn128", Curve.BN254,
          "bls12381", Curve.BLS12_381);

  /** The kinds of document. */
  enum Document {
    PROOF("a proof"),
    STATEMENT("a proof with its public inputs"),
    VERIFYING_KEY("a verification key"),
    PUBLIC_INPUTS("a list of public inputs"),
    OTHER("other JSON");

    final String description;

    Document(String description) {
      this.description = description;
    }

    static Document classify(Json json) {
      if (json.isList()) {
        return PUBLIC_INPUTS;
      }
      if (json.has("protocol") && !PROTOCOLS.contains(json.get("protocol").toText())) {
        throw new BadInputException(
            "is for the protocol "
                + json.get("protocol").toText()
                + "; Grotto handles only Groth16");
      }
      if (json.has("proof") && json.has(PUBLIC_INPUT_KEYS)) {
        return STATEMENT;
      }
      return json.has("pi_a") ? PROOF : json.has(ALPHA_KEYS) ? VERIFYING_KEY : OTHER;
    }

    void require(Json json) {
      Document actual = classify(json);
      if (actual != this) {
        throw new BadInputException(
            "is "
                + actual.description
                + (actual == OTHER ? json.describeKeys() : "")
                + ", not "
                + description);
      }
    }
  }

  private SnarkjsReader() {}

  /** Reads a verifying key. Early snarkjs releases name no curve, and have only BN254. */
  public static VerifyingKey readVerifyingKey(Json json) {
    Document.VERIFYING_KEY.require(json);
    Curve curve = readCurve(json, Curve.BN254);
    Json inputs = json.get("IC");
    VerifyingKey.requireInputs(inputs.size());
    if (!json.get("nPublic").toInteger().equals(BigInteger.valueOf(inputs.size() - 1))) {
      throw new BadInputException("nPublic does not match the " + inputs.size() + " points of IC");
    }
    return new VerifyingKey(
        readPoint(json.get(ALPHA_KEYS), curve.g1()),
        readPoint(json.get("vk_beta_2"), curve.g2()),
        readPoint(json.get("vk_gamma_2"), curve.g2()),
        readPoint(json.get("vk_delta_2"), curve.g2()),
        IntStream.range(0, inputs.size())
            .mapToObj(i -> readPoint(inputs.get(i), curve.g1()))
            .toList());
  }

  /** Reads a proof on the curve that it names, or else on BN254. */
  public static Proof readProof(Json json) {
    return readProof(json, readCurve(unwrapProof(json), Curve.BN254));
  }

  /** Reads a proof on {@code curve}. */
  public static Proof readProof(Json document, Curve curve) {
    Json json = unwrapProof(document);
    if (json.isList() && json.size() == EvmWords.getWordCount(curve)) {
      return EvmWords.decode(json.flatten(), curve);
    }
    Document.PROOF.require(json);
    if (readCurve(json, curve) != curve) {
      throw new BadInputException(
          "the proof is on " + readCurve(json, curve) + ", but the key is on " + curve);
    }
    Point a = readPoint(json.get("pi_a"), curve.g1());
    Point b = readPoint(json.get("pi_b"), curve.g2());
    Point c = readPoint(json.get("pi_c"), curve.g1());
    EvmWords.rejectSwappedCoefficients("pi_b", b, "the EVM's order, but JSON has c0 first");
    try {
      return new Proof(a, b, c);
    } catch (BadInputException e) {
      String message = String.valueOf(e.getMessage());
      for (String name : List.of("A", "B", "C")) {
        message = message.replace("point " + name, "point pi_" + name.toLowerCase(Locale.ROOT));
      }
      throw new BadInputException(message, e);
    }
  }

  /** Reads public inputs on {@code curve}. */
  public static List<Element> readPublicInputs(Json document, Curve curve) {
    Json json = document.has(PUBLIC_INPUT_KEYS) ? document.get(PUBLIC_INPUT_KEYS) : document;
    Document.PUBLIC_INPUTS.require(json);
    VerifyingKey.requireInputs(json.size() + 1L);
    return IntStream.range(0, json.size())
        .mapToObj(i -> json.get(i).toElement(curve.fr()))
        .toList();
  }

  /** Reads as many public inputs as {@code key} takes. */
  public static List<Element> readPublicInputs(Json json, VerifyingKey key) {
    List<Element> inputs = readPublicInputs(json, key.curve());
    key.requirePublicInputs(inputs.size());
    return inputs;
  }

  /** Reads a proof and its public inputs from one object. */
  public static ProvedStatement readStatement(Json json, VerifyingKey key) {
    Document.STATEMENT.require(json);
    return new ProvedStatement(readProof(json, key.curve()), readPublicInputs(json, key));
  }

  private static Json unwrapProof(Json json) {
    return json.has("proof") && !json.has("pi_a") ? json.get("proof") : json;
  }

  /** Accepts [x, y, 1], [x, y], and [0, 1, 0] for infinity. Other projective forms are aliases. */
  private static Point readPoint(Json json, Group group) {
    if (json.size() != 2 && json.size() != 3) {
      throw json.newBadInputException("is not a point: it has " + json.size() + " coordinates");
    }
    Field field = group.field();
    Element x = readCoordinate(json.get(0), field);
    Element y = readCoordinate(json.get(1), field);
    Element z = json.size() == 2 ? field.one() : readCoordinate(json.get(2), field);
    if (z.isZero() && x.isZero() && y.equals(field.one())) {
      return group.infinity();
    }
    if (!z.equals(field.one())) {
      throw json.newBadInputException("is not in affine form: its third coordinate must be 1");
    }
    return group.affine(x, y);
  }

  private static Element readCoordinate(Json json, Field field) {
    if (field.degree() == 1) {
      return json.toElement(field.prime());
    }
    if (json.size() != 2) {
      throw json.newBadInputException("is not a pair of integers");
    }
    return field.fromCoefficients(
        List.of(json.get(0).toElement(field.prime()), json.get(1).toElement(field.prime())));
  }

  private static Curve readCurve(Json json, Curve defaultCurve) {
    if (!json.has("curve")) {
      return defaultCurve;
    }
    Json name = json.get("curve");
    Curve curve = CURVES.get(name.toText().toLowerCase(Locale.ROOT).replaceAll("[-_]", ""));
    if (curve == null) {
      throw name.newBadInputException("is " + name.toText() + ", not bn128 or bls12381");
    }
    return curve;
  }
}
