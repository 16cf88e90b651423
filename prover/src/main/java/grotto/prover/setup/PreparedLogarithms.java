package grotto.prover.setup;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.key.Domain;
import grotto.prover.key.QuotientStrategy;
import grotto.prover.key.RowOffsets;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Computes, from τ, δ times the discrete logarithms of what {@link PointPreparation} computes from
 * points. On values, the transpose of Θ is Θ for the inverse root, so W is that applied to P.
 */
record PreparedLogarithms(
    Device device, Shape shape, KeyFormat format, Domain domain, @Nullable MatrixId offsetMatrix) {

  /** Sets {@code rowScalars} to P, and adds Bᵀ·V - Cᵀ·W to {@code wireScalars}. */
  void compute(Element tau, MemorySegment rowScalars, MemorySegment wireScalars) {
    Element one = domain.curve().fr().one();
    Element zero = domain.curve().fr().zero();
    Element inverseRoot = domain.root().inverse();
    WirePolynomials transposed = new WirePolynomials(shape, rowScalars);
    try (Vector x = allocate();
        Vector y = allocate()) {
      fillP(tau, x);
      device.vectors().combine(x, one.negate(), x, zero, x);
      device.ntt().differentiate(x, inverseRoot);
      x.read(0, rowScalars);
      transposed.addTo(wireScalars, MatrixId.C);

      if (offsetMatrix != null) {
        fillP(tau, x);
        OffsetVector.fill(device, shape, offsetMatrix, y);
        device.vectors().multiply(y, y, x);
        device.ntt().differentiate(y, inverseRoot);
        y.read(0, rowScalars);
        OffsetVector.fill(device, shape, offsetMatrix, y);
        device.ntt().differentiate(y, domain.root());
        device.vectors().multiply(y, y, x);
        x.write(0, rowScalars);
        device.vectors().combine(y, one, y, one, x);
        y.read(0, rowScalars);
        transposed.addTo(wireScalars, RowOffsets.oppositeOf(offsetMatrix));
      }
      fillP(tau, x);
      x.read(0, rowScalars);
    }
  }

  private void fillP(Element tau, Vector out) {
    PrimeField fr = domain.curve().fr();
    QuotientStrategy.MONOMIAL.fillBasis(device, domain, tau, out);
    if (format == KeyFormat.PARAMS) {
      // A .params omits the last power, whose coefficient in h is always zero.
      out.write(domain.size() - 1, Arena.ofAuto().allocate(SCALAR_BYTES));
    }
    device.ntt().interpolate(out, domain.root(), fr.one());
    device.vectors().combine(out, fr.of(domain.size()).inverse(), out, fr.zero(), out);
  }

  private Vector allocate() {
    return device.allocate(domain.curve(), domain.size());
  }
}
