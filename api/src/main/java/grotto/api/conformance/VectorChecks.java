package grotto.api.conformance;

import grotto.api.backend.Device;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Checks of vectors and of {@link grotto.api.backend.VectorOps} on one curve. */
final class VectorChecks {
  /** Enough terms to overflow a sum whose reduction is deferred too long. */
  private static final int LONG_ROW_LENGTH = 1100;

  private final Device device;
  private final Curve curve;
  private final PrimeField fr;
  private final int largest;

  VectorChecks(Device device, Curve curve, Sizes sizes) {
    this.device = device;
    this.curve = curve;
    this.fr = curve.fr();
    this.largest = (1 << Math.min(sizes.exhaustiveLog(), 17)) + 3;
  }

  List<Check> listChecks() {
    return List.of(
        Inputs.newCheck(
            curve, curve + " vectors start as zeros and keep their bytes", this::checkStorage),
        Inputs.newCheck(curve, curve + " vector arithmetic", this::checkArithmetic),
        Inputs.newCheck(curve, curve + " evaluation of blocks", this::checkEvaluation));
  }

  private void checkStorage(Inputs inputs) {
    // The largest size is repeated, so that the second vector may reuse pooled memory.
    for (int size : new int[] {0, 1, 13, largest, largest}) {
      try (Vector vector = device.allocate(curve, size)) {
        Scalars expected = inputs.allocateZeros(size);
        expected.assertEquals(inputs.download(vector), "a new vector");
        for (int from : new int[] {size / 5, size / 3}) {
          Scalars part = inputs.boundaryScalars(size / 2);
          vector.write(from, part.bytes());
          expected.slice(from, part.size()).bytes().copyFrom(part.bytes());
        }
        expected.assertEquals(inputs.download(vector), "a vector written in parts");
        Scalars middle = inputs.allocateZeros(size / 2);
        vector.read(size / 4, middle.bytes());
        expected.slice(size / 4, size / 2).assertEquals(middle, "a partial read");
      }
    }
  }

  private void checkArithmetic(Inputs inputs) {
    for (int size : new int[] {0, 1, 13, largest}) {
      Scalars left = inputs.uniformScalars(size);
      Scalars right = inputs.boundaryScalars(size);
      try (Vector a = inputs.upload(device, left);
          Vector b = inputs.upload(device, right);
          Vector out = device.allocate(curve, size)) {
        device.vectors().multiply(out, a, b);
        zip(inputs, left, right, BigInteger::multiply)
            .assertEquals(inputs.download(out), "multiply");
        for (Element x : List.of(fr.one(), inputs.randomScalar())) {
          BigInteger factor = x.toBigInteger();
          device.vectors().combine(out, x, a, x.negate(), b);
          zip(inputs, left, right, (l, r) -> l.subtract(r).multiply(factor))
              .assertEquals(inputs.download(out), "combine");
        }
        device.vectors().combine(b, fr.of(3), a, fr.of(5), b);
        device.vectors().multiply(b, b, b);
        BinaryOperator<BigInteger> inPlace =
            (l, r) ->
                l.multiply(BigInteger.valueOf(3)).add(r.multiply(BigInteger.valueOf(5))).pow(2);
        zip(inputs, left, right, inPlace)
            .assertEquals(inputs.download(b), "combine and multiply in place");
        Element first = inputs.randomScalar();
        Element ratio = inputs.randomScalar();
        device.vectors().powers(out, first, ratio);
        inputs
            .of(Stream.iterate(first, ratio::multiply).limit(size).toList())
            .assertEquals(inputs.download(out), "powers");
      }
    }
  }

  private Scalars zip(Inputs inputs, Scalars a, Scalars b, BinaryOperator<BigInteger> operator) {
    return inputs.tabulate(
        a.size(), i -> fr.reduce(operator.apply(a.get(i).toBigInteger(), b.get(i).toBigInteger())));
  }

  private void checkEvaluation(Inputs inputs) {
    for (double fieldWireFraction : new double[] {0, 0.05, 1}) {
      Witness witness = inputs.randomWitness(largest, fieldWireFraction);
      Shape shape = RandomShapes.newShape(inputs, curve, witness.fieldWireMask(), LONG_ROW_LENGTH);
      int size = (int) shape.rows() + 7;
      try (DeviceMatrices matrices = device.vectors().load(shape);
          DeviceWitness deviceWitness = device.upload(witness);
          Vector out = inputs.upload(device, inputs.repeat(size, fr.of(9)))) {
        for (MatrixId matrix : List.of(MatrixId.A, MatrixId.B)) {
          device.vectors().evaluate(matrices, matrix, deviceWitness, out);
          Scalars rows = evaluateRows(shape, matrix, witness, inputs.allocateZeros(size));
          rows.assertEquals(inputs.download(out), "matrix " + matrix);
          Scalars factors = inputs.uniformScalars(size);
          out.write(0, factors.bytes());
          device.multiplyByRows(matrices, matrix, deviceWitness, out);
          inputs
              .tabulate(size, row -> rows.get(row).multiply(factors.get(row)))
              .assertEquals(inputs.download(out), "multiplyByRows of matrix " + matrix);
          out.write(0, factors.bytes());
        }
      }
    }
  }

  private Scalars evaluateRows(Shape shape, MatrixId matrix, Witness witness, Scalars out) {
    Element[] sums = new Element[out.size()];
    Arrays.fill(sums, fr.zero());
    RandomShapes.forEachTerm(
        shape,
        matrix,
        (row, wire, coefficient) ->
            sums[row] = sums[row].add(coefficient.multiply(witness.get(wire))));
    return out.fill(row -> sums[row]);
  }
}
