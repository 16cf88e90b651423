package grotto.prover.setup;

import grotto.api.backend.Device;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Vector;
import grotto.api.r1cs.BitMask;
import grotto.api.r1cs.MatrixId;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import java.lang.foreign.Arena;

/** The {@link grotto.prover.key.RowOffsets} of a matrix, as scalars on a device. */
final class OffsetVector {
  private OffsetVector() {}

  /** Sets out[row] to the coefficient of wire 0 in that row of {@code matrix}. */
  static void fill(Device device, Shape shape, MatrixId matrix, Vector out) {
    long wireCount = shape.wireCount();
    var constantOnly =
        new Witness(
            shape.curve(),
            BitMask.range(wireCount, 0, 1),
            new BitMask(wireCount),
            Arena.ofAuto().allocate(0));
    try (DeviceMatrices matrices = device.vectors().load(shape);
        DeviceWitness witness = device.upload(constantOnly)) {
      device.vectors().evaluate(matrices, matrix, witness, out);
    }
  }
}
