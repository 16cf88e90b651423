package grotto.prover.groth16;

import grotto.api.BackendException;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.backend.Vector;
import grotto.api.circuit.Expression;
import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.Witness;
import grotto.prover.key.Domain;
import grotto.synthesis.CompiledCircuit;
import java.lang.foreign.Arena;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Stream;

/** Each kind of call that a proof makes, on a small input whose result the host knows. */
final class KnownAnswerTest {
  private static final int SIZE = 4;

  private KnownAnswerTest() {}

  /** Throws a {@link BackendException} if the device fails or returns a wrong result. */
  static void run(Device device, Curve curve, KeyFormat format) {
    PrimeField fr = curve.fr();
    SecureRandom random = new SecureRandom();
    List<Element> values = List.of(fr.one(), fr.random(random), fr.zero(), fr.random(random));
    Witness witness = Witness.of(curve, values);
    try (DeviceWitness uploaded = device.upload(witness)) {
      if (!(checkQuotient(device, format, uploaded, values, fr.random(random))
          && checkMsms(device, curve.g1(), uploaded, values)
          && checkMsms(device, curve.g2(), uploaded, values))) {
        throw new BackendException(device.info().name() + " computes wrong results");
      }
    }
  }

  /**
   * With the rows wire·wire, H's scalars against its basis at τ must give a(τ)² - c(τ), where a and
   * c pass through the values and their squares.
   */
  private static boolean checkQuotient(
      Device device, KeyFormat format, DeviceWitness uploaded, List<Element> values, Element tau) {
    Curve curve = uploaded.witness().curve();
    CompiledCircuit squares =
        CompiledCircuit.compile(
            curve,
            cs ->
                Stream.concat(
                        Stream.of(Expression.ONE),
                        Stream.generate(() -> cs.secret(0)).limit(SIZE - 1))
                    .forEachOrdered(wire -> cs.enforce(wire, wire, wire)));
    try (DeviceMatrices matrices = device.vectors().load(squares.shape());
        Vector a = device.allocate(curve, SIZE);
        Vector c = device.allocate(curve, SIZE)) {
      Domain domain = format.domain(curve, SIZE);
      var rows = new DeviceRowEvaluator(device, domain, matrices, uploaded, false, new Timings());
      format.quotientStrategy().computeScalars(device, domain, rows, c);
      format.quotientStrategy().fillBasis(device, domain, tau, a);
      List<Element> basis = computeLagrangeBasis(curve.fr(), format.root(curve, SIZE), tau);
      Element cAtTau = computeDotProduct(basis, values.stream().map(Element::square).toList());
      return computeDotProduct(a.toList(), c.toList())
          .equals(computeDotProduct(basis, values).square().subtract(cAtTau));
    }
  }

  private static boolean checkMsms(
      Device device, Group group, DeviceWitness uploaded, List<Element> values) {
    List<Element> discreteLogs = Stream.of(2, 3, 5, 7).map(group.curve().fr()::of).toList();
    Point expected = group.generator().multiply(computeDotProduct(discreteLogs, values));
    PointArray points =
        PointArray.allocate(group, PointArray.Layout.MONTGOMERY, SIZE, Arena.ofAuto());
    for (int i = 0; i < SIZE; i++) {
      points.set(i, group.generator().multiply(discreteLogs.get(i)));
    }
    try (Bases bases = device.msm().load(points, Reuse.ONCE);
        SparseBases sparseBases =
            device.msm().load(points, BitMask.range(SIZE, 0, SIZE), Reuse.ONCE);
        Vector scalars = device.allocate(group.curve(), SIZE)) {
      scalars.set(values);
      Point bits = device.msm().sumBooleanWires(sparseBases, uploaded);
      return device.msm().sum(bases, scalars).equals(expected)
          && device.msm().multiplyFieldWires(sparseBases, uploaded).add(bits).equals(expected);
    }
  }

  /** L[i](τ) = (τⁿ - 1)·ω^i / (n·(τ - ω^i)). */
  private static List<Element> computeLagrangeBasis(PrimeField fr, Element root, Element tau) {
    Element scale = tau.pow(SIZE).subtract(fr.one()).multiply(fr.of(SIZE).inverse());
    return Stream.iterate(fr.one(), root::multiply)
        .limit(SIZE)
        .map(point -> scale.multiply(point).multiply(tau.subtract(point).inverse()))
        .toList();
  }

  private static Element computeDotProduct(List<Element> left, List<Element> right) {
    Element sum = left.getFirst().field().zero();
    for (int i = 0; i < SIZE; i++) {
      sum = sum.add(left.get(i).multiply(right.get(i)));
    }
    return sum;
  }
}
