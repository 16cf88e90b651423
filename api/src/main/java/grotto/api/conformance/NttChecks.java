package grotto.api.conformance;

import grotto.api.backend.Device;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Checks of {@link grotto.api.backend.Ntt} on one curve. */
final class NttChecks {
  private static final int MAX_LOG_BY_DEFINITION = 5;

  private final Device device;
  private final Curve curve;
  private final PrimeField fr;
  private final Sizes sizes;

  NttChecks(Device device, Curve curve, Sizes sizes) {
    this.device = device;
    this.curve = curve;
    this.fr = curve.fr();
    this.sizes = sizes;
  }

  List<Check> listChecks() {
    List<Check> checks = new ArrayList<>();
    checks.add(Inputs.newCheck(curve, curve + " NTT of every size", this::checkEverySize));
    checks.add(Inputs.newCheck(curve, curve + " NTT of extreme values", this::checkExtremeValues));
    if (sizes.hasLarge()) {
      checks.add(
          Inputs.newCheck(curve, curve + " NTT of 2^" + sizes.maxLog(), this::checkLargestSize));
    }
    return checks;
  }

  /** Uses two roots of each order, to detect a twiddle cache whose key omits the root. */
  private void checkEverySize(Inputs inputs) {
    for (int log = 0; log <= sizes.exhaustiveLog(); log++) {
      Scalars coefficients = inputs.uniformScalars(1 << log);
      assertTransforms(inputs, coefficients, fr.rootOfUnity(5, log), inputs.randomScalar());
      assertTransforms(inputs, coefficients, fr.rootOfUnity(7, log), fr.of(7));
    }
  }

  private void checkExtremeValues(Inputs inputs) {
    int log = Math.min(sizes.exhaustiveLog(), 14);
    for (Scalars coefficients :
        List.of(
            inputs.allocateZeros(1 << log),
            inputs.repeat(1 << log, fr.of(-1)),
            inputs.repeat(1 << log, fr.of(2).inverse()),
            inputs.boundaryScalars(1 << log))) {
      assertTransforms(inputs, coefficients, fr.rootOfUnity(5, log), fr.rootOfUnity(5, log + 1));
    }
  }

  private void checkLargestSize(Inputs inputs) {
    int log = sizes.maxLog();
    assertTransforms(
        inputs, inputs.uniformScalars(1 << log), fr.rootOfUnity(5, log), inputs.randomScalar());
  }

  void assertTransforms(Inputs inputs, Scalars coefficients, Element root, Element shift) {
    Scalars result = inputs.allocateZeros(coefficients.size());
    Scalars onCoset = inputs.allocateZeros(coefficients.size());
    try (Vector vector = inputs.upload(device, coefficients)) {
      device.ntt().evaluate(vector, root, fr.one());
      assertValues(inputs, coefficients, root, fr.one(), result.read(vector), "evaluate");
      device.ntt().extend(vector, root, shift);
      assertValues(inputs, coefficients, root, shift, onCoset.read(vector), "extend");
      device.ntt().interpolate(vector, root, shift);
      coefficients.assertEquals(result.read(vector), "interpolate on a coset");
      device.ntt().evaluate(vector, root, shift);
      onCoset.assertEquals(result.read(vector), "evaluate on a coset");
      device.ntt().interpolate(vector, root, shift);
      device.ntt().evaluate(vector, root, fr.one());
      device.ntt().differentiate(vector, root);
      Scalars derivative =
          inputs.tabulate(coefficients.size(), k -> coefficients.get(k).multiply(fr.of(k)));
      assertValues(inputs, derivative, root, fr.one(), result.read(vector), "differentiate");
      vector.write(0, coefficients.bytes());
      device.ntt().interpolate(vector, root, fr.one());
      assertValues(inputs, result.read(vector), root, fr.one(), coefficients, "interpolate");
    }
  }

  private void assertValues(
      Inputs inputs,
      Scalars coefficients,
      Element root,
      Element shift,
      Scalars values,
      String description) {
    boolean matches =
        coefficients.size() <= 1 << MAX_LOG_BY_DEFINITION
            ? matchesDefinition(coefficients, root.toBigInteger(), shift.toBigInteger(), values)
            : matchesAt(inputs.randomScalar(), coefficients, root, shift, values);
    if (!matches) {
      throw new AssertionError(description + " of " + values.size() + " values is wrong");
    }
  }

  private boolean matchesDefinition(
      Scalars coefficients, BigInteger root, BigInteger shift, Scalars values) {
    BigInteger x = shift;
    for (int i = 0; i < values.size(); i++) {
      BigInteger expected = BigInteger.ZERO;
      for (int k = coefficients.size() - 1; k >= 0; k--) {
        expected = expected.multiply(x).add(coefficients.get(k).toBigInteger()).mod(fr.modulus());
      }
      if (!expected.equals(values.get(i).toBigInteger())) {
        return false;
      }
      x = x.multiply(root).mod(fr.modulus());
    }
    return true;
  }

  /**
   * Tests Σ values[i]·z^i = (z^n - 1)·Σ coefficients[k]·shift^k / (z·root^k - 1), which at a random
   * z covers every value in linear time.
   */
  private boolean matchesAt(
      Element z, Scalars coefficients, Element root, Element shift, Scalars values) {
    Element left =
        Scalars.sum(
            fr,
            values.size(),
            (from, to) -> {
              Element sum = fr.zero();
              for (int i = to - 1; i >= from; i--) {
                sum = sum.multiply(z).add(values.get(i));
              }
              return sum.multiply(z.pow(from));
            });
    Element right =
        Scalars.sum(
            fr,
            coefficients.size(),
            (from, to) -> {
              Element numerator = fr.zero();
              Element denominator = fr.one();
              Element shiftPower = shift.pow(from);
              Element point = z.multiply(root.pow(from));
              for (int k = from; k < to; k++) {
                Element divisor = point.subtract(fr.one());
                Element term = coefficients.get(k).multiply(shiftPower).multiply(denominator);
                numerator = numerator.multiply(divisor).add(term);
                denominator = denominator.multiply(divisor);
                shiftPower = shiftPower.multiply(shift);
                point = point.multiply(root);
              }
              return numerator.multiply(denominator.inverse());
            });
    return left.equals(right.multiply(z.pow(values.size()).subtract(fr.one())));
  }
}
