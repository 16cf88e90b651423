package grotto.circom.solidity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.prover.format.internal.EvmWords;
import grotto.prover.format.internal.InputFiles;
import grotto.prover.format.internal.ZkeyFile;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.VerifyingKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Generates the contract {@code Groth16Verifier}, whose {@code verifyProof} takes the arguments
 * that {@link grotto.prover.format.Calldata} formats. On BN254 its signature is that of snarkjs's
 * contract; on BLS12-381 it needs the precompiles of EIP-2537.
 */
public final class SolidityVerifier {
  /** EIP-170 limits a contract to 24,576 bytes. The rest is for code, even if unoptimized. */
  private static final int MAX_POINT_BYTES_PER_CONTRACT = 20_480;

  private static final int WORD_BYTES = 32;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");

  private final VerifyingKey key;
  private final int g1Bytes;
  private final StringBuilder constants = new StringBuilder();

  private SolidityVerifier(VerifyingKey key) {
    this.key = key;
    g1Bytes = EvmWords.encode(key.alpha()).size() * WORD_BYTES;
  }

  /**
   * Returns the contract for a {@code .zkey}. Only this method can recognize a key from {@code
   * test-setup}.
   *
   * @throws BadInputException if {@code policy} rejects a test key or a forgeable key
   */
  public static String generate(Path zkeyFile, TestParameters policy) {
    return InputFiles.read(
        zkeyFile,
        bytes -> {
          ZkeyFile file = new ZkeyFile(bytes);
          if (file.isTestKey() && policy == TestParameters.REJECT) {
            throw new BadInputException(
                "the key is from test-setup and has had no ceremony; for a test pass"
                    + " --allow-test-params (in Java, TestParameters.ALLOW)");
          }
          return generate(file.verifyingKey(), policy);
        });
  }

  /**
   * Returns the contract for a verifying key.
   *
   * @throws BadInputException if {@code policy} rejects a forgeable key, or if the key has more
   *     public inputs than one transaction can deploy: 640 on BN254 and 426 on BLS12-381
   */
  public static String generate(VerifyingKey key, TestParameters policy) {
    policy.check(key);
    return new SolidityVerifier(key).renderContract();
  }

  private String renderContract() {
    int inputCount = key.publicInputs();
    int pointsPerContract = MAX_POINT_BYTES_PER_CONTRACT / (2 * key.curve().fq().byteLength());
    if (inputCount > 2 * pointsPerContract) {
      throw new BadInputException(
          ("%d public inputs exceed the limit of %d that the EVM's code size allows on %s; make"
                  + " their hash the public input")
              .formatted(inputCount, 2 * pointsPerContract, key.curve()));
    }
    List<Point> points = key.inputs().subList(1, 1 + inputCount);
    boolean hasExtension = inputCount > pointsPerContract;
    String ownPoints = formatPoints(points.subList(0, Math.min(inputCount, pointsPerContract)));
    String body = renderBody();
    return renderTemplate(
        "contract.sol",
        Map.ofEntries(
            entry("curve", key.curve().toString()),
            entry("scalarModulus", formatWord(key.curve().fr().modulus())),
            entry("inputCount", String.valueOf(inputCount)),
            entry("constants", constants.toString()),
            entry(
                "proofParameters",
                key.curve() == Curve.BN254
                    ? "uint256[2] calldata _pA, uint256[2][2] calldata _pB, uint256[2] calldata _pC"
                    : "uint256[4] calldata _pA, uint256[8] calldata _pB, uint256[4] calldata _pC"),
            // Solidity has no array type of length 0.
            entry("inputsType", inputCount == 0 ? "uint256[]" : "uint256[" + inputCount + "]"),
            entry("body", body.indent(12)),
            entry(
                "points",
                hasExtension
                    ? ownPoints
                        + ";\n        points = abi.encodePacked(points, extension.getPoints())"
                    : ownPoints),
            entry(
                "extensionField",
                hasExtension
                    ? "\n    Groth16VerifierExtension private immutable extension ="
                        + " new Groth16VerifierExtension();\n"
                    : ""),
            entry(
                "extensionContract",
                hasExtension
                    ? renderTemplate(
                        "extension.sol",
                        Map.of(
                            "points", formatPoints(points.subList(pointsPerContract, inputCount))))
                    : "")));
  }

  /** The pairs are (A, B), (alpha, -beta), (L, -gamma) and (C, -delta). */
  private String renderBody() {
    int pairBytes = 3 * g1Bytes;
    String storeIc0 = declarePoint("IC0", key.inputs().getFirst(), 2 * pairBytes);
    String storeKey =
        declarePoint("ALPHA", key.alpha(), pairBytes)
            + declarePoint("MINUS_BETA", key.beta().negate(), pairBytes + g1Bytes)
            + declarePoint("MINUS_GAMMA", key.gamma().negate(), 2 * pairBytes + g1Bytes)
            + declarePoint("MINUS_DELTA", key.delta().negate(), 3 * pairBytes + g1Bytes);
    boolean hasInputs = key.publicInputs() > 0;
    return renderTemplate(
        key.curve() == Curve.BN254 ? "bn254.yul" : "bls12-381.yul",
        Map.of(
            "storeIc0",
            storeIc0.strip(),
            "storeKey",
            storeKey.strip(),
            "lengthCheck",
            hasInputs ? "1" : "iszero(_pubSignals.length)",
            "inputsOffset",
            hasInputs ? "_pubSignals" : "_pubSignals.offset"));
  }

  /** Declares a constant for each word, and returns the code that stores them at an offset. */
  private String declarePoint(String name, Point point, int offset) {
    StringBuilder stores = new StringBuilder();
    List<BigInteger> words = EvmWords.encode(point);
    for (int i = 0; i < words.size(); i++) {
      String constant = name + "_" + i;
      constants.append(
          "    uint256 private constant " + constant + " = " + formatWord(words.get(i)) + ";\n");
      stores.append("mstore(add(pairs, " + (offset + i * WORD_BYTES) + "), " + constant + ")\n");
    }
    return stores.toString();
  }

  /** Returns adjacent hex literals, one per point, which Solidity concatenates. */
  private String formatPoints(List<Point> points) {
    String coordinate = "%0" + 2 * key.curve().fq().byteLength() + "x";
    return points.isEmpty()
        ? "hex\"\""
        : points.stream()
            .map(Point::normalized)
            .map(
                point ->
                    point.isInfinity()
                        ? coordinate.formatted(0).repeat(2)
                        : coordinate.formatted(point.x().toBigInteger())
                            + coordinate.formatted(point.y().toBigInteger()))
            .map(digits -> "hex\"" + digits + "\"")
            .collect(joining("\n            "));
  }

  private static String formatWord(BigInteger word) {
    return "0x%064x".formatted(word);
  }

  private static String renderTemplate(String name, Map<String, String> values) {
    try (InputStream in =
        Objects.requireNonNull(SolidityVerifier.class.getResourceAsStream(name))) {
      return PLACEHOLDER
          .matcher(new String(in.readAllBytes(), UTF_8))
          .replaceAll(
              match ->
                  Matcher.quoteReplacement(Objects.requireNonNull(values.get(match.group(1)))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
