package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.BadInputException;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.groth16.TestParameters;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.pairing.Points;
import java.util.Arrays;
import java.util.List;

/** Verifies aggregates under one key. It runs on the host and uses no backend. Thread-safe. */
public final class AggregateVerifier {
  private final VerifierSrs srs;
  private final VerifyingKey key;

  /**
   * Creates a verifier.
   *
   * @throws BadInputException if the key is {@linkplain VerifyingKey#isForgeable forgeable} or not
   *     on BLS12-381
   */
  public AggregateVerifier(VerifierSrs srs, VerifyingKey key) {
    this(srs, key, TestParameters.REJECT);
  }

  /** Like the other constructor, with a policy for forgeable keys. */
  public AggregateVerifier(VerifierSrs srs, VerifyingKey key, TestParameters policy) {
    Batch.requireCurve("the key", key.curve());
    policy.check(key);
    this.srs = srs;
    this.key = key;
  }

  /**
   * Returns whether an aggregate from {@link Aggregator#aggregate(List)} is valid.
   *
   * @param publicInputs those of each proof, in order and without padding
   * @throws BadInputException if their count fits another aggregate or key
   */
  public boolean verify(AggregateProof aggregate, List<List<Element>> publicInputs) {
    return verify(
        aggregate, publicInputs, Batch.hashPublicInputs(publicInputs), SnarkPackVersion.V2);
  }

  /**
   * Like {@link #verify(AggregateProof, List)}, for a protocol that defines its own binding.
   *
   * @param binding a hash that the verifier computes and that determines every public input.
   *     Otherwise the prover can choose inputs after the challenges, and prove false statements.
   */
  public boolean verify(
      AggregateProof aggregate,
      List<List<Element>> publicInputs,
      byte[] binding,
      SnarkPackVersion version) {
    List<List<Element>> padded = Batch.pad(publicInputs);
    if (padded.size() != aggregate.proofCount()) {
      throw new BadInputException(
          "the aggregate holds %s proofs, but %s statements need %s"
              .formatted(aggregate.proofCount(), publicInputs.size(), padded.size()));
    }
    publicInputs.forEach(key::requirePublicInputs);
    PairingEquations equations = new PairingEquations();
    InnerProductVerifier innerProducts = new InnerProductVerifier(aggregate, binding, version);
    innerProducts.addFoldingEquations(equations);
    innerProducts.addOpeningEquations(equations, srs);
    addGroth16Equation(equations, aggregate.claims, padded, innerProducts.transcript().r());
    return equations.allHold();
  }

  /** Adds the product of all the Groth16 equations, with equation i raised to rⁱ. */
  void addGroth16Equation(
      PairingEquations equations, Claims claims, List<List<Element>> publicInputs, Element r) {
    Element[] sums = new Element[key.inputs().size()];
    Arrays.fill(sums, CURVE.fr().zero());
    Element power = CURVE.fr().one();
    for (List<Element> inputs : publicInputs) {
      sums[0] = sums[0].add(power);
      for (int k = 1; k < sums.length; k++) {
        sums[k] = sums[k].add(power.multiply(inputs.get(k - 1)));
      }
      power = power.multiply(r);
    }
    Point inputSum =
        Points.multiScalarMultiply(
            CURVE.g1(), key.inputs(), Arrays.stream(sums).map(Element::toBigInteger).toList());
    equations
        .newEquation()
        .addPairing(key.alpha().multiply(sums[0]), key.beta())
        .addPairing(inputSum, key.gamma())
        .addPairing(claims.zc(), key.delta())
        .addPower(claims.z(), CURVE.fr().one());
  }
}
