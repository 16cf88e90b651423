package grotto.app.circom;

import grotto.api.r1cs.Shape;
import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.KeyPreparations;
import grotto.prover.backends.Backends;
import grotto.prover.format.R1cs;
import grotto.prover.groth16.KeyFormat;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto prepare}. */
@Command(
    name = "prepare",
    description = "Write KEY.zkey.prepared, which makes later proofs with the key faster.",
    footer = {"%nExample:", "  grotto prepare circuit.zkey circuit.r1cs"})
public final class PrepareCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "KEY.zkey", description = "The proving key.")
  Path key;

  @Parameters(index = "1", paramLabel = "CIRCUIT.r1cs", description = "The key's constraints.")
  Path circuit;

  @Mixin BackendOptions options;

  @Override
  public Integer call() {
    Backends backends = options.backends().build();
    try (Arena arena = Arena.ofShared()) {
      Shape shape = R1cs.read(circuit, arena);
      KeyPreparations.run(shape, KeyFormat.ZKEY, key, backends);
    }
    return ExitCodes.DONE;
  }
}
