package grotto.app.ceremony;

import grotto.app.common.BackendOptions;
import grotto.app.common.Progress;
import grotto.circom.ceremony.Ceremony;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.internal.InputFiles;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.function.Function;

/** The options of every ceremony step, as a picocli mixin. */
final class CeremonyOptions extends BackendOptions {
  /**
   * A step takes about as long as a proof with one row for this many bytes of its input, which
   * decides the backend.
   */
  private static final int INPUT_BYTES_PER_ROW = 32;

  /** Runs a step with a progress bar, on the backend that suits the size of {@code input}. */
  <T> T runStep(String task, Path input, Function<Ceremony, T> step) {
    long inputBytes = InputFiles.read(input, MemorySegment::byteSize);
    try (OpenDevice device = backends().build().open(inputBytes / INPUT_BYTES_PER_ROW);
        Progress progress = new Progress(task)) {
      return step.apply(new Ceremony(device.device()).withProgress(progress::setFraction));
    }
  }
}
