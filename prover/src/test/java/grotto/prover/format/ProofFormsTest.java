package grotto.prover.format;

import static grotto.prover.Fixtures.CIRCOM;
import static grotto.prover.format.InputSource.ofText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms in which other tools write proofs and keys, and the messages for invalid JSON. */
class ProofFormsTest {
  private static final Path CIRCUIT = CIRCOM.resolve("multiplier-bn254");
  private static final Proof PROOF = SnarkjsJson.readProof(CIRCUIT.resolve("proof.json"));
  private static final VerifyingKey KEY =
      SnarkjsJson.readVerifyingKey(CIRCUIT.resolve("verification_key.json"));
  private static final List<Element> INPUTS = List.of(Curve.BN254.fr().of(33));

  @ParameterizedTest
  @ValueSource(strings = {"publicSignals", "pub_signals"})
  void oneObjectHoldsTheProofAndItsInputs(String inputsKey) {
    InputSource both =
        ofText("{\"proof\": %s, \"%s\": [\"33\"]}".formatted(SnarkjsJson.toJson(PROOF), inputsKey));
    assertThat(SnarkjsJson.readProof(both)).isEqualTo(PROOF);
    assertThat(SnarkjsJson.readPublicInputs(both, KEY)).isEqualTo(INPUTS);
    assertThat(SnarkjsJson.readStatement(both, KEY)).isEqualTo(new ProvedStatement(PROOF, INPUTS));
  }

  @Test
  void eightWordsAreReadInTheEvmsOrder() {
    assertThat(SnarkjsJson.readProof(toPackedWords(1, 0), Curve.BN254)).isEqualTo(PROOF);
    assertThatThrownBy(() -> SnarkjsJson.readProof(toPackedWords(0, 1)))
        .hasMessageContaining("swapped");
  }

  @Test
  void swappedCoefficientsOfBAreNamed() {
    String swapped =
        SnarkjsJson.toJson(PROOF).replaceAll("(\"\\d{9,}\"),\\s*(\"\\d{9,}\")(\\s*])", "$2,$1$3");
    assertThatThrownBy(() -> SnarkjsJson.readProof(ofText(swapped)))
        .hasMessageContainingAll("pi_b", "swapped", "EVM");
  }

  @Test
  void earlySnarkjsKeysAreRead() throws IOException {
    String old =
        Files.readString(CIRCUIT.resolve("verification_key.json"))
            .replace("groth16", "groth")
            .replace("alpha", "alfa")
            .replace("\"curve\": \"bn128\",", "");
    assertThat(SnarkjsJson.readVerifyingKey(ofText(old))).isEqualTo(KEY);
  }

  @ParameterizedTest
  @MethodSource("grotto.prover.Fixtures#circuits")
  void calldataIsReadBack(Path circuit) {
    Proof proof = SnarkjsJson.readProof(circuit.resolve("proof.json"));
    var inputs = SnarkjsJson.readPublicInputs(circuit.resolve("public.json"), proof.curve());
    String calldata = Calldata.of(proof, inputs);
    assertThat(List.of(calldata + "\r\n", "[" + calldata + "]", "\ufeff" + calldata))
        .map(text -> Calldata.read(ofText(text)))
        .containsOnly(new ProvedStatement(proof, inputs));
    assertThatThrownBy(() -> Calldata.read(ofText(calldata.replaceFirst("0x", "0x1"))))
        .hasMessageContaining("out of range");
  }

  @Test
  void calldataOnBls12381HasTheEncodingOfEip2537() {
    Curve curve = Curve.BLS12_381;
    var proof = new Proof(curve.g1().generator(), curve.g2().generator(), curve.g1().infinity());
    List<String> words =
        Pattern.compile("(?<=0x)\\w+")
            .matcher(Calldata.of(proof, List.of()))
            .results()
            .map(MatchResult::group)
            .toList();
    String padding = "0".repeat(32);
    assertThat(words).hasSize(16).allMatch(word -> word.length() == 64);
    // The generators' coordinates, as the EIP lists them: x of G1, then x.c0 and x.c1 of G2.
    assertThat(words.get(0)).isEqualTo(padding + "17f1d3a73197d7942695638c4fa9ac0f");
    assertThat(words.get(1))
        .isEqualTo("c3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb");
    assertThat(words.get(4)).isEqualTo(padding + "024aa2b2f08f0a91260805272dc51051");
    assertThat(words.get(6)).isEqualTo(padding + "13e02b6052719f607dacd3a088274f65");
    assertThat(words.subList(12, 16)).containsOnly(padding + padding);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [NaN] | line 1: NaN is not an integer
          [-Infinity] | -Infinity is not an integer
          [1] // total | JSON has no comments
          [1, # note | JSON has no comments
          [1,] | no trailing commas
          {"a": 1,} | no trailing commas
          ['1'] | double quotes
          {a: 1} | keys need double quotes
          [007] | leading zero
          [+1] | plus sign
          [0x21] | hexadecimal number needs quotes
          [1 2] | a comma is missing before '2'
          {"a" 1} | a colon is missing
          [True] | True is not a JSON value
          [1} | '}' does not match
          [“1”] | non-ASCII
          [1,\u00a02] | non-ASCII
          {"a": 1, "a": 2} | the key "a" appears twice
          ["1 | truncated
          [[[[[[[[[[[[[[[[[[1 | nesting depth exceeds the maximum of 16
          {"a": 1, "b": 2} | other JSON (with the keys a, b), not a list of public inputs
          <html> | a web page
          """)
  void invalidJsonIsExplainedWithoutTheParsersTerms(String json, String cause) {
    assertThatThrownBy(() -> SnarkjsJson.readPublicInputs(ofText(json), Curve.BN254))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause)
        .message()
        .doesNotContain("`", "Feature", "ALLOW_", "Source");
  }

  private static InputSource toPackedWords(int first, int second) {
    Point b = PROOF.b();
    return ofText(
        SnarkjsJson.toJson(
            List.of(
                PROOF.a().x(),
                PROOF.a().y(),
                b.x().coefficient(first),
                b.x().coefficient(second),
                b.y().coefficient(first),
                b.y().coefficient(second),
                PROOF.c().x(),
                PROOF.c().y())));
  }
}
