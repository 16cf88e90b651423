package grotto.app.bench;

import grotto.api.circuit.Circuit;
import grotto.api.circuit.ConstraintSystem;
import grotto.api.circuit.Expression;
import grotto.api.circuit.Variable;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.synthesis.gadget.Numbers;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Poseidon's full round on three elements, repeated until a domain is full. As in circom's
 * optimised Poseidon the linear layers have no wires, so every wire is full-width, two thirds of
 * them are in B, and a row has four to five terms in A and B.
 */
record PoseidonChain(long domainSize) implements Circuit {
  private static final int WIDTH = 3;
  private static final int ROWS_PER_ROUND = 3 * WIDTH;
  private static final int DISTINCT_KEYS = 195;

  /** One row publishes the result, and a key adds a row for each of two public wires. */
  private static final int OTHER_ROWS = 3;

  @Override
  public void define(ConstraintSystem cs) {
    PrimeField field = cs.field();
    SplittableRandom random = new SplittableRandom(1);
    Element[] keys =
        Stream.generate(() -> field.random(random)).limit(DISTINCT_KEYS).toArray(Element[]::new);
    // Entry (i, j) of the Cauchy matrix is entry i + j of this.
    Element[] mds = new Element[2 * WIDTH - 1];
    for (int k = 0; k < mds.length; k++) {
      mds[k] = field.of(WIDTH + k).inverse();
    }
    Variable[] state = Stream.of(1, 2, 3).map(value -> cs.secret(value)).toArray(Variable[]::new);
    for (long round = 0; round < (domainSize - OTHER_ROWS) / ROWS_PER_ROUND; round++) {
      Variable[] before = state.clone();
      for (int i = 0; i < WIDTH; i++) {
        state[i] =
            computeRoundElement(
                cs, before, mds, i, keys[(int) ((round * WIDTH + i) % DISTINCT_KEYS)]);
      }
    }
    Numbers.publish(cs, state[0]);
  }

  /** Returns (key + Σ mds[i + j]·state[j])^5. */
  private static Variable computeRoundElement(
      ConstraintSystem cs, Variable[] state, Element[] mds, int i, Element key) {
    Element value = key;
    for (int j = 0; j < WIDTH; j++) {
      value = value.add(mds[i + j].multiply(state[j].value()));
    }
    Expression x =
        sum -> {
          for (int j = 0; j < WIDTH; j++) {
            sum.addWire(mds[i + j], state[j].wire());
          }
          sum.add(key);
        };
    Variable square = cs.secret(value.square());
    cs.enforce(x, x, square);
    Variable fourth = Numbers.multiply(cs, square, square);
    Variable fifth = cs.secret(fourth.value().multiply(value));
    cs.enforce(fourth, x, fifth);
    return fifth;
  }
}
