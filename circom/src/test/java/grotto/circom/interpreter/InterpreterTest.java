package grotto.circom.interpreter;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import grotto.api.r1cs.Witness;
import grotto.circom.NodeTools;
import grotto.circom.witness.CircuitInputs;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.format.Wtns;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The oracle is snarkjs, which runs circom's own field library. */
@Tag("snarkjs")
class InterpreterTest {
  private static final List<String> EXPRESSIONS =
      List.of(
          "x + y",
          "x - y",
          "x * y",
          "x / y",
          "y != 0 ? x \\ y : 0",
          "y != 0 ? x % y : 0",
          "x ** y",
          "x << y",
          "x >> y",
          "x & y",
          "x | y",
          "x ^ y",
          "~x",
          "-x",
          "!x",
          "x && y",
          "x || y",
          "x == y",
          "x != y",
          "x < y",
          "x <= y",
          "x > y",
          "x >= y",
          "x + x",
          "x * x",
          "x ** x",
          "x / x",
          "x + 5",
          "x * -3",
          "x - 4294967296",
          "(x + y) * (x - y) + x * y + y");

  /**
   * Applies each expression to every pair of inputs. {@code form} selects per operand the input's
   * own form, Montgomery form, or long normal form.
   */
  private static String createOperatorCircuit(CharSequence statements, int valueCount) {
    return """
      pragma circom 2.0.0;
      function convert(v, form, big) {
        if (form == 0) { return v; }
        if (form == 1) { return v + big + big * big - big * big - big; }
        return (v + big) - big;
      }
      template T(n) { signal input in[n], big, form[4][2]; signal output out[n][n][4][%d];
        var x; var y;
        for (var i = 0; i < n; i++) { for (var j = 0; j < n; j++) { for (var f = 0; f < 4; f++) {
          %s
        } } } }
      component main = T(%d);
      """
        .formatted(EXPRESSIONS.size(), statements, valueCount);
  }

  @TempDir Path tempDirectory;

  @ParameterizedTest
  @CsvSource({"BN254, bn128", "BLS12_381, bls12381"})
  void everyOperatorAgreesWithCircomOnBoundaryValues(Curve curve, String primeName)
      throws IOException {
    BigInteger prime = curve.fr().modulus();
    List<BigInteger> values = listBoundaryValues(prime);
    StringBuilder statements = new StringBuilder();
    for (int k = 0; k < EXPRESSIONS.size(); k++) {
      statements.append(
          """
          x = convert(in[i], form[f][0], big); y = convert(in[j], form[f][1], big);
          out[i][j][f][%d] <-- %s;
          """
              .formatted(k, EXPRESSIONS.get(k)));
    }
    BigInteger big = prime.divide(BigInteger.valueOf(7));
    String input =
        """
        {"in": [%s], "big": "%s", "form": [[0, 0], [1, 1], [1, 2], [0, 1]]}"""
            .formatted(
                values.stream().map(v -> "\"" + v + "\"").collect(Collectors.joining(",")), big);

    assertWitnessEqualsSnarkjs(
        createOperatorCircuit(statements, values.size()), input, "-p", primeName);
  }

  private static List<BigInteger> listBoundaryValues(BigInteger prime) {
    List<BigInteger> values = new ArrayList<>();
    for (long small : new long[] {0, 1, 2, 31, 33, 254, (1L << 31) - 1, 1L << 31}) {
      values.add(BigInteger.valueOf(small));
    }
    for (long negative : new long[] {-1, -64, -253, -(1L << 31)}) {
      values.add(BigInteger.valueOf(negative).mod(prime));
    }
    Random random = new Random(1);
    values.add(BigInteger.ONE.shiftLeft(121));
    values.add(BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE));
    values.add(prime.shiftRight(1));
    values.add(prime.shiftRight(1).add(BigInteger.ONE));
    values.add(new BigInteger(70, random));
    values.add(new BigInteger(300, random).mod(prime));
    return values;
  }

  @Test
  void circomlibCircuitsAgreeWithCircom() throws IOException {
    String circuit =
        """
        pragma circom 2.1.0;
        include "circomlib/circuits/babyjub.circom";
        include "circomlib/circuits/comparators.circom";
        include "circomlib/circuits/mimcsponge.circom";
        include "circomlib/circuits/multiplexer.circom";
        include "circomlib/circuits/sha256/sigma.circom";
        template T() { signal input a, b;
          signal output (x, y) <== BabyPbk()(a);
          signal output hash[1] <== MiMCSponge(2, 220, 1)([x, y], b);
          signal output bits[254] <== Num2Bits_strict()(hash[0]);
          signal output sigma[32] <== BigSigma(2, 13, 22)(Num2Bits(32)(b));
          signal output selected[1] <== Multiplexer(1, 2)([[x], [y]], LessThan(64)([b, a])); }
        component main = T();
        """;

    // The compiler runs in a sandbox that sees only its working directory reliably.
    NodeTools.run(
        tempDirectory, "cp", "-r", NodeTools.findPackageDirectory().resolve("circomlib"), ".");
    assertWitnessEqualsSnarkjs(circuit, "{\"a\": \"123456789012345\", \"b\": 4000000000}");
  }

  @Test
  void arraysOfEverySizeAreCopiedAsByCircom() throws IOException {
    String circuit =
        """
        pragma circom 2.2.0;
        function reverse(v) {
          var r[4] = [1, 2, 3, 2 ** 200]; r[0] = v[3]; r[3] += v[0]; var s[2][4]; s[1] = r; return s[1];
        }
        template Square(n) { signal input in[n]; signal output out[n];
          for (var i = 0; i < n; i++) { out[i] <== in[i] * in[i]; } }
        template T() { signal input a[4], b[2]; signal output c[4], d[2][2];
          c <-- reverse(reverse(a));
          component squares[3];
          for (var i = 0; i < 3; i++) { squares[i] = Square(i < 2 ? 2 : 4); }
          for (var i = 0; i < 2; i++) { squares[i].in <== b; d[i] <== squares[i].out; }
          squares[2].in <== c; }
        component main = T();
        """;

    assertWitnessEqualsSnarkjs(circuit, "{\"a\": [5, 6, 7, -8], \"b\": [-1, 4000000000]}");
  }

  private void assertWitnessEqualsSnarkjs(String circuit, String input, String... flags)
      throws IOException {
    Path wasm = NodeTools.compileCircuit(NodeTools.CURRENT_CIRCOM, tempDirectory, circuit, flags);
    Witness expected = Wtns.read(NodeTools.calculateWithSnarkjs(wasm, input), Arena.ofAuto());

    assertThat(InterpretedModule.tryTranslate(Files.readAllBytes(wasm))).isPresent();
    Witness actual = WitnessCalculator.load(wasm).calculate(CircuitInputs.parse(input));
    assertThat(actual.size()).isEqualTo(expected.size());
    for (long wire = 0; wire < expected.size(); wire++) {
      if (!actual.get(wire).equals(expected.get(wire))) {
        assertThat(actual.get(wire)).as("wire %d", wire).isEqualTo(expected.get(wire));
      }
    }
  }
}
