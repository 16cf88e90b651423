package grotto.app.circom;

import grotto.api.FalseStatementException;
import grotto.api.r1cs.Witness;
import grotto.app.common.ExitCodes;
import grotto.circom.witness.CircuitInputs;
import grotto.circom.witness.WitnessCalculator;
import grotto.prover.groth16.ProvingKey;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code grotto fullprove}. Its arguments, and their defaults, are those of snarkjs. */
@Command(
    name = "fullprove",
    description = "Compute the witness for an input, then prove it.",
    footer = {
      "%nExample:",
      "  grotto fullprove input.json c_js/c.wasm c.zkey proof.json public.json"
    })
public final class FullProveCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "INPUT.json",
      defaultValue = "input.json",
      description = "The input signals (${DEFAULT-VALUE}).")
  Path input;

  @Parameters(
      index = "1",
      paramLabel = "CIRCUIT.wasm",
      defaultValue = "circuit.wasm",
      description = "circom's witness generator (${DEFAULT-VALUE}).")
  Path wasm;

  @Parameters(
      index = "2",
      paramLabel = "KEY.zkey",
      defaultValue = "circuit_final.zkey",
      description = "The proving key (${DEFAULT-VALUE}).")
  Path key;

  @Parameters(
      index = "3",
      paramLabel = "PROOF.json",
      defaultValue = "proof.json",
      description = "The output file for the proof (${DEFAULT-VALUE}).")
  Path proof;

  @Parameters(
      index = "4",
      paramLabel = "PUBLIC.json",
      defaultValue = "public.json",
      description = "The output file for the public inputs (${DEFAULT-VALUE}).")
  Path publicInputs;

  @Mixin SymbolsOption symbols;
  @Mixin ProveOptions proveOptions;

  private volatile boolean isWitnessComplete;

  @Override
  public Integer call() throws IOException {
    proveOptions.options.configuration();
    var outputFiles = new ProofOutputFiles(proof, publicInputs);
    outputFiles.require(input, wasm, key);
    try {
      proveOptions.run(key, this::calculateWitness, outputFiles);
    } catch (FalseStatementException e) {
      if (!isWitnessComplete) {
        throw e;
      }
      throw new FalseStatementException(
          ("%s passes every assertion in %s, but its witness does not satisfy the key %s; the key"
                  + " may be for another build of the circuit, in which case make a new key")
              .formatted(input, wasm, key));
    }
    return ExitCodes.DONE;
  }

  private Witness calculateWitness(ProvingKey provingKey, Arena arena) {
    WitnessCalculator calculator = WitnessCalculation.loadCalculator(wasm, symbols);
    Witness witness = calculator.asWitnessSource(CircuitInputs.read(input)).get(provingKey, arena);
    isWitnessComplete = true;
    return witness;
  }
}
