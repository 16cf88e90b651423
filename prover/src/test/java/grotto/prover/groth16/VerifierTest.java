package grotto.prover.groth16;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.InvalidPoints;
import grotto.prover.ProofSimulator;
import grotto.prover.format.SnarkjsJson;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Proofs here come from the paper's simulator, which knows the key's logarithms, not a prover. */
class VerifierTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @CsvSource({"BN254, 0, 8", "BN254, 200, 1", "BLS12_381, 1, 1", "BLS12_381, 70, 8"})
  void everyPartOfAStatementCounts(Curve curve, int inputCount, int threads) {
    try (ForkJoinPool pool = new ForkJoinPool(threads)) {
      CompletableFuture.runAsync(() -> changeEachPart(curve, inputCount), pool).join();
    }
  }

  private void changeEachPart(Curve curve, int inputCount) {
    ProofSimulator simulator = new ProofSimulator(curve, inputCount, random);
    Verifier verifier = new Verifier(simulator.key());
    ProvedStatement valid = simulator.prove();
    Proof proof = valid.proof();
    assertThat(verifier.verify(proof, valid.publicInputs())).isTrue();
    assertThat(
            List.of(
                new Proof(proof.a().negate(), proof.b(), proof.c()),
                new Proof(proof.a(), proof.b().twice(), proof.c()),
                new Proof(
                    proof.a(), proof.b(), proof.c().add(simulator.key().curve().g1().generator())),
                new Proof(curve.g1().infinity(), curve.g2().infinity(), curve.g1().infinity())))
        .noneMatch(wrong -> verifier.verify(wrong, valid.publicInputs()));
    for (int i = inputCount - 1; i >= 0; i -= 33) {
      List<Element> inputs = new ArrayList<>(valid.publicInputs());
      inputs.set(i, inputs.get(i).add(curve.fr().one()));
      assertThat(verifier.verify(proof, inputs)).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBatchNamesBadProofsEvenIfTheirErrorsCancel(Curve curve) {
    ProofSimulator simulator = new ProofSimulator(curve, 2, random);
    Verifier verifier = new Verifier(simulator.key());
    List<ProvedStatement> batch =
        new ArrayList<>(Stream.generate(simulator::prove).limit(11).toList());
    assertThat(verifier.findInvalid(batch)).isEmpty();
    batch.set(0, withCShifted(batch.get(0), simulator.key().curve().g1().generator()));
    batch.set(1, withCShifted(batch.get(1), simulator.key().curve().g1().generator().negate()));
    batch.set(10, withCShifted(batch.get(10), simulator.key().curve().g1().generator()));
    assertThat(verifier.findInvalid(batch)).containsExactly(0, 1, 10);
    assertThat(verifier.findInvalid(List.of())).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void proofsAndKeysHoldOnlyPointsOfTheirGroups(Curve curve) {
    Point p = curve.g1().generator();
    Point q = curve.g2().generator();
    Point outside = InvalidPoints.onCurve(curve.g2(), random);
    List<Point> inputs = List.of(p);
    assertRejected(
        () -> new Proof(InvalidPoints.offCurve(curve.g1()), q, p), "A is not on the curve");
    assertRejected(
        () -> new Proof(p, InvalidPoints.offCurve(curve.g2()), p), "B is not on the curve");
    assertRejected(() -> new Proof(p, outside, p), "B is on the curve but outside the subgroup");
    assertRejected(() -> new Proof(p, q, q), "C is in " + curve.g2());
    assertRejected(
        () -> new VerifyingKey(p, outside, q, q, inputs), "beta is on the curve but outside");
    assertRejected(
        () -> new VerifyingKey(p, q, q, curve.g2().infinity(), inputs), "delta is the point at");
    assertRejected(() -> new VerifyingKey(p, q, q, q, List.of()), "no input point");
    assertRejected(
        () -> new VerifyingKey(p, q, q, q, List.of(p, InvalidPoints.offCurve(curve.g1()))),
        "input point 1 is not on the curve");
  }

  @Test
  void pointsOfG1OutsideTheSubgroupAreRejected() {
    ProofSimulator simulator = new ProofSimulator(Curve.BLS12_381, 0, random);
    Point outside = InvalidPoints.onCurve(Curve.BLS12_381.g1(), random);
    Point q = simulator.key().curve().g2().generator();
    assertRejected(
        () -> new Proof(outside, q, simulator.key().curve().g1().generator()),
        "A is on the curve but outside");
    assertRejected(
        () -> new Proof(simulator.key().curve().g1().generator(), q, outside),
        "C is on the curve but outside");
    List<Point> inputs =
        List.of(simulator.key().curve().g1().generator(), outside, outside.negate());
    assertRejected(
        () -> new VerifyingKey(simulator.key().curve().g1().generator(), q, q, q, inputs),
        "input point 1 is on the curve but outside");
  }

  @ParameterizedTest
  @EnumSource
  void forgeableKeysAreRejectedUnlessAllowed(Curve curve) {
    VerifyingKey sound = new ProofSimulator(curve, 0, random).key();
    for (Point delta : List.of(sound.gamma(), sound.gamma().negate(), curve.g2().generator())) {
      var key = new VerifyingKey(sound.alpha(), sound.beta(), sound.gamma(), delta, sound.inputs());
      assertRejected(() -> new Verifier(key), "anyone can forge");
      assertRejected(() -> SnarkjsJson.toJson(key), "--allow-test-params");
      assertThat(SnarkjsJson.toJson(key, TestParameters.ALLOW)).contains("vk_delta_2");
    }
    var key =
        new VerifyingKey(sound.alpha(), sound.beta(), sound.gamma(), sound.gamma(), sound.inputs());
    Proof forgery = new Proof(key.alpha(), key.beta(), key.inputs().getFirst().negate());
    assertThat(new Verifier(key, TestParameters.ALLOW).verify(forgery, List.of())).isTrue();
    assertThat(new Verifier(sound).verify(forgery, List.of())).isFalse();
  }

  @Test
  void statementsForAnotherKeyAreRejected() {
    ProofSimulator simulator = new ProofSimulator(Curve.BN254, 1, random);
    Verifier verifier = new Verifier(simulator.key());
    ProvedStatement own = simulator.prove();
    ProvedStatement foreign = new ProofSimulator(Curve.BLS12_381, 1, random).prove();
    assertRejected(
        () -> verifier.verify(own.proof(), List.of()), "0 public inputs, but the key takes 1");
    assertRejected(
        () -> verifier.verify(own.proof(), foreign.publicInputs()), "not a scalar of bn254");
    assertRejected(() -> verifier.findInvalid(List.of(own, foreign)), "the proof is on bls12-381");
  }

  private static ProvedStatement withCShifted(ProvedStatement statement, Point shift) {
    Proof proof = statement.proof();
    return new ProvedStatement(
        new Proof(proof.a(), proof.b(), proof.c().add(shift)), statement.publicInputs());
  }

  private static void assertRejected(ThrowingCallable call, String reason) {
    assertThatThrownBy(call).isInstanceOf(BadInputException.class).hasMessageContaining(reason);
  }
}
