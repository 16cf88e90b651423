package grotto.circom.solidity;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.circom.NodeTools;
import grotto.circom.solidity.Evm.CallResult;
import grotto.circom.solidity.Evm.Job;
import grotto.prover.format.Calldata;
import grotto.prover.format.SnarkjsJson;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compiles contracts with solc and runs them on EthereumJS, with mainnet's size limits. */
class SolidityVerifierTest {
  private static final Path FIXTURES = Path.of(System.getProperty("grotto.fixtures"), "circom");
  private static final String HARDFORK_WITH_BLS = "prague";

  @TempDir Path tempDirectory;

  /** A valid statement for any number of inputs, made from the discrete logarithms of its key. */
  private record Statement(VerifyingKey key, String calldata) {
    static Statement create(Curve curve, int inputCount) {
      Random random = new Random(inputCount);
      List<Element> logs = new ArrayList<>();
      for (int i = 0; i < 7; i++) {
        logs.add(curve.fr().random(random));
      }
      Point g1 = curve.g1().generator();
      Point g2 = curve.g2().generator();
      // Point i is (i + 1) times the first, except that the third is infinity.
      Point step = g1.multiply(logs.get(4));
      Point multiple = step;
      List<Point> points = new ArrayList<>(List.of(step));
      List<Element> inputs = new ArrayList<>();
      Element sum = curve.fr().one();
      for (int i = 1; i <= inputCount; i++) {
        multiple = multiple.add(step);
        points.add(i == 2 ? curve.g1().infinity() : multiple);
        // Small scalars are faster on an EVM in JavaScript.
        inputs.add(i == inputCount ? curve.fr().one().negate() : curve.fr().of(i - 1));
        sum = sum.add(inputs.getLast().multiply(curve.fr().of(i == 2 ? 0 : i + 1)));
      }
      Element c =
          logs.get(5)
              .multiply(logs.get(6))
              .subtract(logs.get(0).multiply(logs.get(1)))
              .subtract(sum.multiply(logs.get(4)).multiply(logs.get(2)))
              .multiply(logs.get(3).inverse());
      return new Statement(
          new VerifyingKey(
              g1.multiply(logs.get(0)),
              g2.multiply(logs.get(1)),
              g2.multiply(logs.get(2)),
              g2.multiply(logs.get(3)),
              points),
          Calldata.of(
              new Proof(g1.multiply(logs.get(5)), g2.multiply(logs.get(6)), g1.multiply(c)),
              inputs));
    }

    Job toJob(String hardfork, List<String> calls) {
      return new Job(SolidityVerifier.generate(key, TestParameters.REJECT), false, hardfork, calls);
    }
  }

  @Tag("snarkjs")
  @ParameterizedTest
  @EnumSource(Curve.class)
  void acceptsValidProofsAndNothingElse(Curve curve) throws IOException {
    Statement none = Statement.create(curve, 0);
    Statement one = Statement.create(curve, 1);
    Statement many = Statement.create(curve, 300);
    int wordsPerCoordinate = curve == Curve.BN254 ? 1 : 2;
    int inputIndex = 8 * wordsPerCoordinate;
    BigInteger r = curve.fr().modulus();
    List<String> invalid = new ArrayList<>();
    invalid.add(addToValue(one.calldata, inputIndex, 1, BigInteger.ONE.negate()));
    invalid.add(addToValue(one.calldata, inputIndex, 1, r));
    invalid.add(addToValue(one.calldata, 0, wordsPerCoordinate, BigInteger.ONE));
    for (int word = 0; word < inputIndex; word += wordsPerCoordinate) {
      invalid.add(addToValue(one.calldata, word, wordsPerCoordinate, curve.fq().modulus()));
    }
    invalid.add(one.calldata.replaceAll("0x\\p{XDigit}+", "0x0"));

    List<CallResult> results =
        Evm.callContracts(
            tempDirectory,
            none.toJob(
                HARDFORK_WITH_BLS, List.of(none.calldata, none.calldata.replace("[]", "[1]"))),
            many.toJob(
                HARDFORK_WITH_BLS,
                List.of(many.calldata, addToValue(many.calldata, inputIndex + 298, 1, r))),
            one.toJob("cancun", List.of(one.calldata)),
            one.toJob(HARDFORK_WITH_BLS, List.of(one.calldata)),
            one.toJob(HARDFORK_WITH_BLS, invalid));

    // Cancun has no precompiles for BLS12-381.
    String onCancun = String.valueOf(curve == Curve.BN254);
    List<String> expected =
        new ArrayList<>(List.of("true", "false", "true", "false", onCancun, "true"));
    expected.addAll(Collections.nCopies(invalid.size(), "false"));
    assertThat(results).extracting(CallResult::result).isEqualTo(expected);
  }

  @Tag("snarkjs")
  @ParameterizedTest
  @EnumSource(Curve.class)
  void theLargestKeyDeploysAndALargerOneIsRejected(Curve curve) throws IOException {
    int maxInputCount = curve == Curve.BN254 ? 640 : 426;
    Statement largest = Statement.create(curve, maxInputCount);
    VerifyingKey tooLarge = Statement.create(curve, maxInputCount + 1).key;

    assertThat(
            Evm.callContracts(
                tempDirectory, largest.toJob(HARDFORK_WITH_BLS, List.of(largest.calldata))))
        .extracting(CallResult::result)
        .containsExactly("true");
    assertThatThrownBy(() -> SolidityVerifier.generate(tooLarge, TestParameters.ALLOW))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("limit of " + maxInputCount);
  }

  @Tag("snarkjs")
  @Test
  void hasTheSignatureOfSnarkjsContractAndUsesNoMoreGas() throws IOException {
    Path circuit = FIXTURES.resolve("multiplier-bn254");
    Path zkey = circuit.resolve("circuit.zkey");
    NodeTools.run(tempDirectory, "snarkjs", "zkesv", zkey, "snarkjs.sol");
    String reference = Files.readString(tempDirectory.resolve("snarkjs.sol"));
    String source = SolidityVerifier.generate(zkey, TestParameters.REJECT);
    List<String> calls =
        List.of(
            Calldata.of(
                SnarkjsJson.readProof(circuit.resolve("proof.json")),
                SnarkjsJson.readPublicInputs(circuit.resolve("public.json"), Curve.BN254)));

    List<CallResult> results =
        Evm.callContracts(
            tempDirectory,
            new Job(source, false, HARDFORK_WITH_BLS, calls),
            new Job(reference, false, HARDFORK_WITH_BLS, calls),
            new Job(source, true, HARDFORK_WITH_BLS, calls),
            new Job(reference, true, HARDFORK_WITH_BLS, calls));

    assertThat(results).hasSize(4).extracting(CallResult::result).containsOnly("true");
    assertThat(results.get(0).signature()).isEqualTo(results.get(1).signature());
    assertThat(results.get(0).gas()).isLessThanOrEqualTo(results.get(1).gas());
    assertThat(results.get(2).gas()).isLessThanOrEqualTo(results.get(3).gas());
  }

  @Test
  void aForgeableKeyIsRejectedUnlessAllowed() {
    VerifyingKey key = Statement.create(Curve.BN254, 1).key;
    VerifyingKey forgeable =
        new VerifyingKey(key.alpha(), key.beta(), key.gamma(), key.gamma(), key.inputs());

    assertThatThrownBy(() -> SolidityVerifier.generate(forgeable, TestParameters.REJECT))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--allow-test-params");
    assertThat(SolidityVerifier.generate(forgeable, TestParameters.ALLOW)).contains("verifyProof");
  }

  /** Adds to the big-endian value in {@code wordCount} words of the calldata. */
  private static String addToValue(
      String calldata, int firstWord, int wordCount, BigInteger addend) {
    List<MatchResult> words =
        Pattern.compile("0x(\\p{XDigit}{64})")
            .matcher(calldata)
            .results()
            .toList()
            .subList(firstWord, firstWord + wordCount);
    BigInteger value = new BigInteger(words.stream().map(w -> w.group(1)).collect(joining()), 16);
    String digits = ("%0" + 64 * wordCount + "x").formatted(value.add(addend));
    StringBuilder result = new StringBuilder(calldata);
    for (int i = 0; i < wordCount; i++) {
      result.replace(
          words.get(i).start(1), words.get(i).end(1), digits.substring(64 * i, 64 * (i + 1)));
    }
    return result.toString();
  }
}
