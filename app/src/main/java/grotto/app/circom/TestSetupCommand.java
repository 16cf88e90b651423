package grotto.app.circom;

import com.google.common.base.Stopwatch;
import grotto.api.BadInputException;
import grotto.api.r1cs.Shape;
import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Outputs;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.prover.backends.Backends;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.R1cs;
import grotto.prover.format.internal.FileKind;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.setup.TestSetup;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto test-setup}. */
@Command(
    name = "test-setup",
    description = "Make a proving key for tests, in seconds and with no ceremony.",
    footer = {"%nExample:", "  grotto test-setup c.r1cs c.zkey"})
public final class TestSetupCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "CIRCUIT.r1cs", description = "The constraints.")
  Path circuit;

  @Parameters(index = "1", paramLabel = "KEY.zkey", description = "The output file.")
  Path key;

  @Mixin BackendOptions options;

  @Option(
      names = "--prepared",
      description = "Also write the prepared key, from the setup's secrets.")
  boolean prepared;

  @Override
  public Integer call() throws IOException {
    Stopwatch stopwatch = Stopwatch.createStarted();
    Backends backends = options.backends().build();
    Outputs.require(key, FileKind.ZKEY, circuit);
    Outputs.requireNoContributions(key);
    if (prepared && Outputs.isStream(key)) {
      throw new BadInputException(key + ": is a stream, but --prepared needs a regular file");
    }
    PrintStream report = Outputs.isStream(key) ? System.err : System.out;
    Progress progress = new Progress("Setup");
    try (progress;
        Arena arena = Arena.ofShared()) {
      Shape shape = R1cs.read(circuit, arena);
      try (OpenDevice device = backends.open(shape.rows())) {
        if (prepared) {
          TestSetup.writeWithPreparedFile(
              shape, KeyFormat.ZKEY, key, device.device(), progress::setFraction);
        } else {
          TestSetup.write(shape, KeyFormat.ZKEY, key, device.device(), progress::setFraction);
        }
        progress.close();
        report.println(
            "Made " + key + " on " + device + " in " + Reports.formatDuration(stopwatch.elapsed()));
      }
    }
    report.println("This key is for tests only: it has had no ceremony, so do not deploy it.");
    return ExitCodes.DONE;
  }
}
