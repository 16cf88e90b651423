package grotto.prover.groth16;

import grotto.api.BadInputException;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.prover.pairing.MillerLoopResult;
import grotto.prover.pairing.Pairing;
import grotto.prover.pairing.Pairing.Pair;
import grotto.prover.pairing.Points;
import grotto.prover.pairing.PreparedG2;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Verifies proofs under one key: e(A, B) = e(α, β)·e(Σ inputs, γ)·e(C, δ). It runs on the host and
 * uses no backend. Thread-safe.
 */
public final class Verifier {
  /** A batch with an invalid proof passes with probability 2^-128. */
  private static final int WEIGHT_BITS = 128;

  /**
   * Proofs that share one final exponentiation. More would save little, and cost heap and threads.
   */
  private static final int MAX_BATCH_SIZE = 64;

  /**
   * Three Miller loops finish sooner than one, but repeat its squarings; they need idle threads.
   */
  private static final int MIN_THREADS_TO_SPLIT = 4;

  private final VerifyingKey key;
  private final Pairing pairing;
  private final PreparedG2 beta;
  private final PreparedG2 gamma;
  private final PreparedG2 delta;

  /**
   * Prepares a key. Reuse the verifier for further proofs.
   *
   * @throws BadInputException if the key {@linkplain VerifyingKey#isForgeable is forgeable}
   */
  public Verifier(VerifyingKey key) {
    this(key, TestParameters.REJECT);
  }

  /** Like {@link #Verifier(VerifyingKey)}, with a policy for forgeable keys. */
  public Verifier(VerifyingKey key, TestParameters policy) {
    policy.check(key);
    this.key = key;
    pairing = Pairing.of(key.curve());
    beta = pairing.prepare(key.beta());
    gamma = pairing.prepare(key.gamma());
    delta = pairing.prepare(key.delta());
  }

  /** Returns the key that proofs are verified under. */
  public VerifyingKey key() {
    return key;
  }

  /**
   * Returns whether a proof is valid.
   *
   * @param publicInputs the values of the public wires, without the constant 1
   * @throws BadInputException if the inputs' count or the curve is not the key's
   */
  public boolean verify(Proof proof, List<Element> publicInputs) {
    ProvedStatement statement = new ProvedStatement(proof, publicInputs);
    requireCompatible(statement);
    return checkPairingEquation(List.of(statement), List.of(BigInteger.ONE));
  }

  /**
   * Verifies many proofs together, several times faster than one by one.
   *
   * @return the indices of the invalid ones, in ascending order
   * @throws BadInputException if a statement's count of inputs or curve is not the key's
   */
  public List<Integer> findInvalid(List<ProvedStatement> statements) {
    statements.forEach(this::requireCompatible);
    boolean[] invalid = new boolean[statements.size()];
    SecureRandom random = new SecureRandom();
    Parallel.forRanges(
        invalid.length,
        Math.clamp(Math.ceilDiv(invalid.length, Parallel.threadCount()), 1, MAX_BATCH_SIZE),
        (from, to) -> bisect(statements, (int) from, (int) to, random, invalid));
    return IntStream.range(0, invalid.length).filter(i -> invalid[i]).boxed().toList();
  }

  private void bisect(
      List<ProvedStatement> all, int from, int to, SecureRandom random, boolean[] invalid) {
    List<BigInteger> weights =
        Stream.iterate(BigInteger.ONE, _ -> new BigInteger(WEIGHT_BITS, random))
            .limit(to - from)
            .toList();
    if (checkPairingEquation(all.subList(from, to), weights)) {
      return;
    }
    if (to - from == 1) {
      invalid[from] = true;
    } else {
      bisect(all, from, (from + to) >>> 1, random, invalid);
      bisect(all, (from + to) >>> 1, to, random, invalid);
    }
  }

  /** Tests the product of the statements' equations, each raised to its weight. */
  private boolean checkPairingEquation(List<ProvedStatement> statements, List<BigInteger> weights) {
    List<Supplier<List<Pair>>> parts =
        List.of(
            () -> pairAWithB(statements, weights),
            () -> List.of(pairInputsWithGamma(statements, weights)),
            () -> pairAlphaAndC(statements, weights));
    if (Parallel.threadCount() < MIN_THREADS_TO_SPLIT) {
      List<Pair> pairs = parts.stream().flatMap(part -> part.get().stream()).toList();
      return pairing.finalExponentiation(pairing.multiMillerLoop(pairs)).isOne();
    }
    List<Supplier<MillerLoopResult>> loops =
        parts.stream()
            .<Supplier<MillerLoopResult>>map(part -> () -> pairing.multiMillerLoop(part.get()))
            .toList();
    MillerLoopResult product =
        Task.invokeAll(loops).stream().reduce(MillerLoopResult::multiply).orElseThrow();
    return pairing.finalExponentiation(product).isOne();
  }

  private List<Pair> pairAWithB(List<ProvedStatement> statements, List<BigInteger> weights) {
    List<Pair> pairs = new ArrayList<>();
    for (int k = 0; k < statements.size(); k++) {
      Proof proof = statements.get(k).proof();
      pairs.add(new Pair(proof.a().multiply(weights.get(k)).negate(), pairing.prepare(proof.b())));
    }
    return pairs;
  }

  private Pair pairInputsWithGamma(List<ProvedStatement> statements, List<BigInteger> weights) {
    BigInteger[] inputs = new BigInteger[key.inputs().size()];
    Arrays.fill(inputs, BigInteger.ZERO);
    for (int k = 0; k < statements.size(); k++) {
      BigInteger weight = weights.get(k);
      inputs[0] = inputs[0].add(weight);
      for (int i = 1; i < inputs.length; i++) {
        BigInteger value = statements.get(k).publicInputs().get(i - 1).toBigInteger();
        inputs[i] = inputs[i].add(value.multiply(weight)).mod(key.curve().fr().modulus());
      }
    }
    return new Pair(
        Points.multiScalarMultiply(key.curve().g1(), key.inputs(), Arrays.asList(inputs)), gamma);
  }

  private List<Pair> pairAlphaAndC(List<ProvedStatement> statements, List<BigInteger> weights) {
    List<Point> cs = statements.stream().map(statement -> statement.proof().c()).toList();
    return List.of(
        new Pair(
            key.alpha().multiply(weights.stream().reduce(BigInteger.ZERO, BigInteger::add)), beta),
        new Pair(Points.multiScalarMultiply(key.curve().g1(), cs, weights), delta));
  }

  private void requireCompatible(ProvedStatement statement) {
    if (statement.proof().curve() != key.curve()) {
      throw new BadInputException(
          "the proof is on " + statement.proof().curve() + ", but the key is on " + key.curve());
    }
    key.requirePublicInputs(statement.publicInputs());
  }
}
