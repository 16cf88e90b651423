package grotto.prover.format;

import static java.util.stream.Collectors.joining;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.prover.format.internal.EvmWords;
import grotto.prover.format.internal.Json;
import grotto.prover.format.internal.SnarkjsReader;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/**
 * The arguments of a Solidity verifier's {@code verifyProof}, as one line of text. On BN254 they
 * are snarkjs's: {@code uint[2], uint[2][2], uint[2], uint[n]}. On BLS12-381 they are {@code
 * uint[4], uint[8], uint[4], uint[n]}, with points encoded as EIP-2537 specifies.
 */
public final class Calldata {
  private static final int ARGUMENT_COUNT = 4;

  private Calldata() {}

  /** Formats a proof and its public inputs. */
  public static String of(Proof proof, List<Element> publicInputs) {
    List<BigInteger> b = EvmWords.encode(proof.b());
    return String.join(
        ",",
        formatWords(EvmWords.encode(proof.a()), ", "),
        proof.curve() == Curve.BN254
            ? "["
                + formatWords(b.subList(0, 2), ", ")
                + ","
                + formatWords(b.subList(2, 4), ", ")
                + "]"
            : formatWords(b, ", "),
        formatWords(EvmWords.encode(proof.c()), ", "),
        formatWords(publicInputs.stream().map(Element::toBigInteger).toList(), ","));
  }

  /**
   * Parses what {@link #of} or snarkjs formats, with or without enclosing brackets. The number of
   * words determines the curve.
   *
   * @throws BadInputException if a value is out of range or a point is outside its subgroup
   */
  public static ProvedStatement read(InputSource source) {
    return source.readStream(in -> toStatement(Json.parseSequence(in)));
  }

  private static ProvedStatement toStatement(Json sequence) {
    Json arguments = sequence.size() == 1 && sequence.get(0).isList() ? sequence.get(0) : sequence;
    if (arguments.size() != ARGUMENT_COUNT) {
      throw new BadInputException(
          "has " + arguments.size() + " arguments, expected 4: A, B, C and the public inputs");
    }
    List<Json> a = arguments.get(0).flatten();
    List<Json> b = arguments.get(1).flatten();
    List<Json> c = arguments.get(2).flatten();
    if (b.size() != 2 * a.size() || c.size() != a.size()) {
      throw new BadInputException(
          "A, B and C have %s, %s and %s words, expected 2, 4 and 2 (bn254) or 4, 8 and 4 (bls12-381)"
              .formatted(a.size(), b.size(), c.size()));
    }
    Curve curve = a.size() == 4 ? Curve.BLS12_381 : Curve.BN254;
    List<Json> words = Stream.of(a, b, c).flatMap(List::stream).toList();
    return new ProvedStatement(
        EvmWords.decode(words, curve), SnarkjsReader.readPublicInputs(arguments.get(3), curve));
  }

  private static String formatWords(List<BigInteger> words, String separator) {
    return words.stream()
        .map(word -> "\"0x%064x\"".formatted(word))
        .collect(joining(separator, "[", "]"));
  }
}
