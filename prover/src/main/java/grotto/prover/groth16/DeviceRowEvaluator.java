package grotto.prover.groth16;

import grotto.api.Checkpoint;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.Vector;
import grotto.api.r1cs.MatrixId;
import grotto.prover.key.Domain;
import grotto.prover.key.RowEvaluator;

/** Evaluates rows on a device, and counts the time as {@link Phase#EVALUATION}. */
record DeviceRowEvaluator(
    Device device,
    Domain domain,
    DeviceMatrices matrices,
    DeviceWitness witness,
    boolean isLimitedToTwoVectors,
    Timings timings)
    implements RowEvaluator {
  @Override
  public Vector allocateVector() {
    Checkpoint.pass();
    return timings.time(Phase.EVALUATION, () -> device.allocate(domain.curve(), domain.size()));
  }

  @Override
  public void evaluate(MatrixId matrix, Vector out) {
    timings.run(Phase.EVALUATION, () -> device.vectors().evaluate(matrices, matrix, witness, out));
  }

  @Override
  public void multiplyByRows(MatrixId matrix, Vector vector) {
    timings.run(Phase.EVALUATION, () -> device.multiplyByRows(matrices, matrix, witness, vector));
  }
}
