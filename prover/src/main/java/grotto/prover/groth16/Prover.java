package grotto.prover.groth16;

import static grotto.prover.groth16.Phase.BIT_SUMS;
import static grotto.prover.groth16.Phase.B_IN_G2;
import static grotto.prover.groth16.Phase.H_MSM;
import static grotto.prover.groth16.Phase.KEY_LOAD;
import static grotto.prover.groth16.Phase.NTT;
import static grotto.prover.groth16.Phase.REMAINING_MSMS;
import static grotto.prover.groth16.Phase.UPLOAD;

import com.google.common.collect.Streams;
import grotto.api.BackendException;
import grotto.api.Checkpoint;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceWitness;
import grotto.api.backend.InsufficientMemoryException;
import grotto.api.backend.Msm;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.r1cs.Witness;
import grotto.prover.key.KeySection;
import grotto.prover.retry.Attempts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A proving key on a device, and the Groth16 prover. Thread-safe. Closing it frees what it loaded,
 * and closes neither the key nor the device.
 */
public final class Prover implements AutoCloseable {

  /** Up to this size, each MSM leaves much of a GPU idle while it sorts and while it reduces. */
  private static final long MAX_CONCURRENT_DOMAIN_SIZE = 1 << 22;

  private final ProvingKey key;
  private final Device device;
  private final Reuse reuse;
  private final Handles handles;
  private volatile DeviceKey loaded;

  /** Whether the four MSMs run concurrently. A lack of device memory clears it. */
  private volatile boolean isConcurrent;

  /** Whether the quotient may use only two vectors. A lack of device memory sets it. */
  private volatile boolean isLimitedToTwoVectors;

  private Prover(ProvingKey key, Device device, Reuse reuse, Handles handles) {
    this.key = key;
    this.device = device;
    this.handles = handles;
    isConcurrent = device.info().gpu() && key.domainSize() <= MAX_CONCURRENT_DOMAIN_SIZE;
    this.reuse = reuse;
    loaded = DeviceKey.load(key.plan(), device, reuse, handles);
  }

  /**
   * Loads a key on a device that has every ability on its curve. If that fails, nothing stays.
   *
   * @throws grotto.api.BadInputException naming a point that is off the curve
   */
  public static Prover load(ProvingKey key, Device device, Reuse reuse, Timings timings) {
    Handles handles = new Handles();
    try {
      return timings.time(KEY_LOAD, () -> new Prover(key, device, reuse, handles));
    } catch (RuntimeException | Error e) {
      try (handles) {
        throw e;
      }
    }
  }

  /** Loads a key for one witness, and computes its MSMs. */
  static UnblindedProof loadAndCompute(
      ProvingKey key, Device device, Witness witness, Timings timings) {
    try (Prover prover = load(key, device, Reuse.ONCE, timings)) {
      return prover.computeMsms(List.of(witness), timings).getFirst();
    }
  }

  /** Internal: like {@link #prove(Witness, Timings)}, with the engine running the attempts. */
  public static ProvedStatement prove(
      ProvingKey key, Witness witness, Attempts<UnblindedProof> attempts, Timings timings) {
    return RetryPolicy.prove(key, witness, attempts, timings);
  }

  /** Returns the key that was loaded. */
  public ProvingKey key() {
    return key;
  }

  /** Returns the device that the key was loaded on. */
  public Device device() {
    return device;
  }

  /**
   * Makes a proof and verifies it. After a fault it makes up to two more attempts.
   *
   * @throws grotto.api.FalseStatementException if the witness does not satisfy the circuit
   * @throws grotto.api.BadInputException if the witness is for another key, or the key is corrupt
   * @throws BackendException if the device fails three times
   */
  public ProvedStatement prove(Witness witness, Timings timings) {
    try (LocalAttempts attempts = new LocalAttempts(this, witness, timings, null)) {
      return attempts.prove();
    }
  }

  /**
   * Like the other {@code prove}, with the retries on another device.
   *
   * @param fallback opens that device, only if it is needed; it is closed afterwards
   */
  public ProvedStatement prove(Witness witness, Timings timings, Supplier<Device> fallback) {
    try (LocalAttempts attempts = new LocalAttempts(this, witness, timings, fallback)) {
      return attempts.prove();
    }
  }

  /**
   * Computes the four MSMs of a proof for each witness. The boolean wires of the whole batch share
   * one pass over the points. {@link UnblindedProof#assembleAndVerify} completes each proof.
   *
   * @throws BackendException if the device fails, or returns a point that is off the curve
   */
  public List<UnblindedProof> computeMsms(List<Witness> batch, Timings timings) {
    batch.forEach(key::requireCompatible);
    DeviceKey points = reloadIfPlanChanged(timings);
    try (Handles uploads = new Handles()) {
      List<DeviceWitness> witnesses = new ArrayList<>();
      for (Witness witness : batch) {
        witnesses.add(runStep(timings, UPLOAD, () -> uploads.add(device.upload(witness))));
      }

      var hSums =
          Task.of(
              () -> witnesses.stream().map(w -> computeQuotientMsm(points, w, timings)).toList());
      var lSums =
          Task.of(
              () -> computeWitnessMsms(points.l(), witnesses, BIT_SUMS, REMAINING_MSMS, timings));
      var aSums =
          Task.of(
              () -> computeWitnessMsms(points.a(), witnesses, BIT_SUMS, REMAINING_MSMS, timings));
      var bSums =
          Task.of(() -> computeWitnessMsms(points.b(), witnesses, B_IN_G2, B_IN_G2, timings));
      runAll(List.of(hSums, bSums, lSums, aSums));

      List<UnblindedProof> proofs = new ArrayList<>();
      for (int i = 0; i < batch.size(); i++) {
        var results =
            new UnblindedProof.MsmResults(
                hSums.result().get(i),
                lSums.result().get(i),
                aSums.result().get(i),
                bSums.result().get(i));
        proofs.add(new UnblindedProof(key, results, publicInputs(batch.get(i))));
      }
      return proofs;
    }
  }

  /** A key drops a prepared file that gives invalid proofs. The old points stay until closing. */
  private DeviceKey reloadIfPlanChanged(Timings timings) {
    if (loaded.plan().strategy() != key.plan().strategy()) {
      loaded = timings.time(KEY_LOAD, () -> DeviceKey.load(key.plan(), device, reuse, handles));
    }
    return loaded;
  }

  private void runAll(List<Task<List<Point>>> tasks) {
    try {
      if (isConcurrent) {
        Task.runConcurrently(tasks);
      } else {
        tasks.forEach(Task::run);
      }
    } catch (InsufficientMemoryException e) {
      isConcurrent = false;
      throw e;
    }
  }

  private Point computeQuotientMsm(DeviceKey points, DeviceWitness witness, Timings timings) {
    try (Vector scalars = computeQuotient(points, witness, timings)) {
      Supplier<List<Point>> msm = () -> List.of(device.msm().sum(points.h(), scalars));
      return runMsm(points.plan().sections().h(), timings, H_MSM, msm).getFirst();
    }
  }

  private Vector computeQuotient(DeviceKey points, DeviceWitness witness, Timings timings) {
    boolean isLimited = isLimitedToTwoVectors;
    var rows =
        new DeviceRowEvaluator(
            device, key.domain(), points.matrices(), witness, isLimited, timings);
    Vector scalars = rows.allocateVector();
    try {
      timings.run(
          NTT, () -> points.plan().strategy().computeScalars(device, key.domain(), rows, scalars));
      return scalars;
    } catch (RuntimeException | Error e) {
      scalars.close();
      // Three vectors of a small domain fit any device, so there the memory is in other use.
      boolean isLarge = key.domainSize() > MAX_CONCURRENT_DOMAIN_SIZE;
      if (isLimited || !isLarge || !(e instanceof InsufficientMemoryException)) {
        throw e;
      }
    }
    isLimitedToTwoVectors = true;
    return computeQuotient(points, witness, timings);
  }

  private List<Point> computeWitnessMsms(
      DeviceKey.LoadedSection points,
      List<DeviceWitness> batch,
      Phase booleanPhase,
      Phase fieldPhase,
      Timings timings) {
    Msm msm = device.msm();
    KeySection section = points.section();
    List<Point> booleanSums =
        runMsm(
            section, timings, booleanPhase, () -> msm.sumBooleanWiresBatch(points.bases(), batch));
    List<Point> fieldSums =
        runMsm(
            section, timings, fieldPhase, () -> msm.multiplyFieldWiresBatch(points.bases(), batch));
    return Streams.zip(booleanSums.stream(), fieldSums.stream(), Point::add).toList();
  }

  private List<Point> runMsm(
      KeySection section, Timings timings, Phase phase, Supplier<List<Point>> msm) {
    List<Point> sums = runStep(timings, phase, () -> section.withErrorContext(msm));
    if (!sums.stream().allMatch(Point::isOnCurve)) {
      throw new BackendException(
          device.info().name() + " returned a point off the curve in the phase \"" + phase + "\"");
    }
    return sums;
  }

  private static <T> T runStep(Timings timings, Phase phase, Supplier<T> work) {
    Checkpoint.pass();
    return timings.time(phase, work);
  }

  private List<Element> publicInputs(Witness witness) {
    return IntStream.rangeClosed(1, key.verifyingKey().publicInputs())
        .mapToObj(witness::get)
        .toList();
  }

  /** Frees the key's copy on the device. A second call does nothing. */
  @Override
  public void close() {
    handles.close();
  }
}
