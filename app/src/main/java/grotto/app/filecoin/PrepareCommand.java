package grotto.app.filecoin;

import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.KeyPreparations;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.circuit.CircuitId;
import grotto.prover.backends.Backends;
import grotto.prover.format.Params;
import grotto.prover.groth16.KeyFormat;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "prepare",
    description = "Write NAME.params.prepared, which makes later proofs of a circuit faster.",
    footer = {"%nExample:", "  grotto filecoin prepare porep-32g --params DIR"})
final class PrepareCommand implements Callable<Integer> {
  @Mixin private final CircuitArgument circuit = new CircuitArgument();
  @Mixin private final BackendOptions options = new BackendOptions();
  @Mixin private final DirectoryOption directory = new DirectoryOption();

  @Override
  public Integer call() {
    Backends backends = options.backends().build();
    CircuitId id = circuit.id();
    Path key = directory.files().params(id);
    // Compiling a circuit takes seconds, so a missing or foreign file is reported first.
    Params.readVerifyingKey(key);
    KeyPreparations.run(FilecoinFamily.compile(id).shape(), KeyFormat.PARAMS, key, backends);
    return ExitCodes.DONE;
  }
}
