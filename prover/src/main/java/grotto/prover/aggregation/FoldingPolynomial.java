package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.field.Element;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The polynomial f(X) = X^shift · Π (1 + factors[k]·X^(2^k)). */
record FoldingPolynomial(List<Element> factors, int shift) {
  Element evaluate(Element point) {
    Element value = point.pow(shift);
    Element power = point;
    for (Element factor : factors) {
      value = value.add(value.multiply(factor).multiply(power));
      power = power.square();
    }
    return value;
  }

  /** Returns the coefficients of (f(X) - f(point)) / (X - point), the constant one first. */
  List<Element> computeQuotient(Element point) {
    List<Element> coefficients = new ArrayList<>(List.of(CURVE.fr().one()));
    for (Element factor : factors) {
      coefficients.addAll(coefficients.stream().map(factor::multiply).toList());
    }
    coefficients.addAll(0, Collections.nCopies(shift, CURVE.fr().zero()));
    for (int i = coefficients.size() - 2; i > 0; i--) {
      coefficients.set(i, coefficients.get(i).add(coefficients.get(i + 1).multiply(point)));
    }
    return coefficients.subList(1, coefficients.size());
  }
}
