package grotto.prover.key;

import static grotto.api.r1cs.MatrixId.A;
import static grotto.api.r1cs.MatrixId.B;

import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;

/**
 * The basis in which a key's H points expect the quotient h = (a·b - c) / Z. On a satisfying
 * witness c is a·b on the domain, so no strategy evaluates C.
 */
public enum QuotientStrategy {
  /**
   * H is τ^i·Z(τ), so the scalars are the coefficients of h. On the coset of s, Z is the constant
   * sⁿ - 1, and a·b interpolates to c + h·(sⁿ - 1).
   */
  MONOMIAL {
    @Override
    public void computeScalars(Device device, Domain domain, RowEvaluator rows, Vector out) {
      PrimeField fr = domain.curve().fr();
      Element root = domain.root();
      Element shift = fr.of(domain.generator());
      Element scale = shift.pow(domain.size()).subtract(fr.one()).inverse();
      try (Vector c = rows.allocateVector()) {
        multiplyOnCosetAndDomain(device, rows, root, shift, out, c);
        device.ntt().interpolate(c, root, fr.one());
        device.ntt().interpolate(out, root, shift);
        device.vectors().combine(out, scale, out, scale.negate(), c);
      }
    }

    @Override
    public void fillBasis(Device device, Domain domain, Element tau, Vector out) {
      Element vanishing = tau.pow(domain.size()).subtract(domain.curve().fr().one());
      device.vectors().powers(out, vanishing, tau);
    }
  },

  /**
   * H is the Lagrange basis at the odd powers of a root g of order 2n, so the scalars are the
   * values of a·b - c there, and nothing is divided by Z.
   */
  ODD_COSET {
    @Override
    public void computeScalars(Device device, Domain domain, RowEvaluator rows, Vector out) {
      Element one = domain.curve().fr().one();
      Element root = domain.root();
      Element shift = domain.oddRoot();
      try (Vector c = rows.allocateVector()) {
        multiplyOnCosetAndDomain(device, rows, root, shift, out, c);
        device.ntt().extend(c, root, shift);
        device.vectors().combine(out, one, out, one.negate(), c);
      }
    }

    @Override
    public void fillBasis(Device device, Domain domain, Element tau, Vector out) {
      // L[2i + 1](τ) of the 2n-point domain is L[i](τ/g)·(1 - τⁿ)/2 of the n-point one.
      PrimeField fr = domain.curve().fr();
      Element scale = fr.one().subtract(tau.pow(domain.size())).multiply(fr.of(2).inverse());
      device.vectors().powers(out, scale, tau.multiply(domain.oddRoot().inverse()));
      device.ntt().interpolate(out, domain.root(), fr.one());
    }
  },

  /**
   * With Θ = X·d/dX, n·h = b·Θa + a·Θb - Θc on the domain. The key's L points hold the terms that
   * are linear in the witness, so the scalars are b·Θa + a·Θb, which is zero wherever a and b are.
   * H is the Lagrange basis times Z(τ)/n.
   */
  PREPARED {
    @Override
    public void computeScalars(Device device, Domain domain, RowEvaluator rows, Vector out) {
      Element one = domain.curve().fr().one();
      Element root = domain.root();
      try (Vector term = rows.allocateVector()) {
        rows.evaluate(A, out);
        rows.evaluate(B, term);
        if (rows.isLimitedToTwoVectors()) {
          device.ntt().differentiate(out, root);
          device.ntt().differentiate(term, root);
          rows.multiplyByRows(B, out);
          rows.multiplyByRows(A, term);
        } else {
          try (Vector derivative = rows.allocateVector()) {
            device.vectors().combine(derivative, one, out, domain.curve().fr().zero(), out);
            device.ntt().differentiate(derivative, root);
            device.vectors().multiply(derivative, derivative, term);
            device.ntt().differentiate(term, root);
            device.vectors().multiply(term, term, out);
            device.vectors().combine(out, one, derivative, one, term);
            return;
          }
        }
        device.vectors().combine(out, one, out, one, term);
      }
    }

    @Override
    public void fillBasis(Device device, Domain domain, Element tau, Vector out) {
      throw new UnsupportedOperationException("a prepared basis depends on the plain key's");
    }
  };

  /** Sets {@code out}, of the domain's size, to the scalars of the H MSM. */
  public abstract void computeScalars(Device device, Domain domain, RowEvaluator rows, Vector out);

  /** For a setup: sets {@code out} to the discrete logarithms of the H points, times δ. */
  public abstract void fillBasis(Device device, Domain domain, Element tau, Vector out);

  /** Sets {@code onCoset} to the values of a·b at shift·root^i, and {@code onDomain} at root^i. */
  private static void multiplyOnCosetAndDomain(
      Device device,
      RowEvaluator rows,
      Element root,
      Element shift,
      Vector onCoset,
      Vector onDomain) {
    if (rows.isLimitedToTwoVectors()) {
      rows.evaluate(A, onCoset);
      rows.evaluate(B, onDomain);
      extendAndMultiply(device, root, shift, onCoset, onDomain);
      rows.evaluate(A, onDomain);
      rows.multiplyByRows(B, onDomain);
      return;
    }
    try (Vector b = rows.allocateVector()) {
      rows.evaluate(A, onCoset);
      rows.evaluate(B, b);
      device.vectors().multiply(onDomain, onCoset, b);
      extendAndMultiply(device, root, shift, onCoset, b);
    }
  }

  /** Leaves the product in {@code a}, and overwrites {@code b}. */
  private static void extendAndMultiply(
      Device device, Element root, Element shift, Vector a, Vector b) {
    device.ntt().extend(a, root, shift);
    device.ntt().extend(b, root, shift);
    device.vectors().multiply(a, a, b);
  }
}
