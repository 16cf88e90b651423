package grotto.app.circom;

import grotto.api.BadInputException;
import grotto.app.common.ExitCodes;
import grotto.prover.format.Wtns;
import grotto.prover.format.internal.FileKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto prove}. Its arguments, and their defaults, are those of snarkjs. */
@Command(
    name = "prove",
    description = "Make a proof from a key and a witness, and verify it.",
    footer = {"%nExample:", "  grotto prove circuit.zkey witness.wtns proof.json public.json"})
public final class ProveCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "KEY.zkey",
      defaultValue = "circuit_final.zkey",
      description = "The proving key (${DEFAULT-VALUE}).")
  Path key;

  @Parameters(
      index = "1",
      paramLabel = "WITNESS.wtns",
      defaultValue = "witness.wtns",
      description = "The witness (${DEFAULT-VALUE}).")
  Path witness;

  @Parameters(
      index = "2",
      paramLabel = "PROOF.json",
      defaultValue = "proof.json",
      description = "The output file for the proof (${DEFAULT-VALUE}).")
  Path proof;

  @Parameters(
      index = "3",
      paramLabel = "PUBLIC.json",
      defaultValue = "public.json",
      description = "The output file for the public inputs (${DEFAULT-VALUE}).")
  Path publicInputs;

  @Mixin ProveOptions proveOptions;

  @Override
  public Integer call() throws IOException {
    proveOptions.options.configuration();
    var outputs = new ProofOutputFiles(proof, publicInputs);
    outputs.require(key, witness);
    if (FileKind.of(key) == FileKind.WTNS
        && Files.isRegularFile(witness)
        && FileKind.of(witness) == FileKind.ZKEY) {
      throw new BadInputException(
          "%s is %s and %s is %s; the key comes first"
              .formatted(key, FileKind.WTNS, witness, FileKind.ZKEY));
    }
    proveOptions.run(key, (opened, arena) -> Wtns.read(witness, opened, arena), outputs);
    return ExitCodes.DONE;
  }
}
