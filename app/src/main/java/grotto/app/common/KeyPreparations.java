package grotto.app.common;

import com.google.common.base.Stopwatch;
import grotto.api.r1cs.Shape;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.setup.KeyPreparation;
import java.nio.file.Path;

/** What {@code grotto prepare} and {@code grotto filecoin prepare} share. */
public final class KeyPreparations {
  /** Preparing does about as much arithmetic as this many proofs, which decides the backend. */
  private static final int COST_IN_PROOFS = 64;

  private KeyPreparations() {}

  /** Prepares {@code keyFile} with a progress bar, and prints the result. */
  public static void run(Shape circuit, KeyFormat format, Path keyFile, Backends backends) {
    Stopwatch stopwatch = Stopwatch.createStarted();
    try (Progress progress = new Progress("Preparing");
        OpenDevice device = backends.open(circuit.rows() * COST_IN_PROOFS)) {
      Path file =
          KeyPreparation.write(circuit, format, keyFile, device.device(), progress::setFraction);
      progress.close();
      System.out.println(
          "Made " + file + " on " + device + " in " + Reports.formatDuration(stopwatch.elapsed()));
    }
  }
}
