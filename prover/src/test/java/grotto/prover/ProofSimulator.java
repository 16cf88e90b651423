package grotto.prover;

import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.VerifyingKey;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The paper's simulator, which makes valid proofs from the key's discrete logarithms. */
public final class ProofSimulator {
  private final RandomGenerator random;
  private final PrimeField fr;
  private final Point g1;
  private final Point g2;
  private final List<Element> secrets;
  private final List<Element> logs;
  private final VerifyingKey key;

  public ProofSimulator(Curve curve, int inputs, RandomGenerator random) {
    this.random = random;
    fr = curve.fr();
    g1 = curve.g1().generator();
    g2 = curve.g2().generator();
    secrets = drawScalars(4);
    logs = drawScalars(inputs + 1);
    key =
        new VerifyingKey(
            g1.multiply(secrets.get(0)),
            g2.multiply(secrets.get(1)),
            g2.multiply(secrets.get(2)),
            g2.multiply(secrets.get(3)),
            logs.stream().map(g1::multiply).toList());
  }

  public VerifyingKey key() {
    return key;
  }

  private List<Element> drawScalars(int count) {
    return Stream.generate(() -> fr.random(random)).limit(count).toList();
  }

  public ProvedStatement prove() {
    List<Element> inputs = drawScalars(logs.size() - 1);
    Element sum = logs.getFirst();
    for (int i = 0; i < inputs.size(); i++) {
      sum = sum.add(inputs.get(i).multiply(logs.get(i + 1)));
    }
    Element a = fr.random(random);
    Element b = fr.random(random);
    Element rest = secrets.get(0).multiply(secrets.get(1)).add(sum.multiply(secrets.get(2)));
    Element c = a.multiply(b).subtract(rest).multiply(secrets.get(3).inverse());
    return new ProvedStatement(new Proof(g1.multiply(a), g2.multiply(b), g1.multiply(c)), inputs);
  }
}
