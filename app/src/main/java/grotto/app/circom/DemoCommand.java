package grotto.app.circom;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import grotto.api.BackendException;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Witness;
import grotto.app.common.BackendOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Progress;
import grotto.app.common.Reports;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.Phase;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Bits;
import grotto.synthesis.gadget.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code grotto demo}. */
@Command(
    name = "demo",
    description = "Prove knowledge of a SHA-256 preimage, verify it and print the phases.",
    footer = {"%nExample:", "  grotto demo --curve bls12_381"})
public final class DemoCommand implements Callable<Integer> {
  private static final byte[] MESSAGE =
      "What is whispered in the grotto stays there.".getBytes(UTF_8);
  private static final Circuit PREIMAGE =
      cs -> Bits.publish(cs, Sha256.hash(cs, Bits.secretBytes(cs, MESSAGE)));

  @Option(
      names = "--curve",
      paramLabel = "CURVE",
      defaultValue = "bn254",
      description = "bn254 (the default) or bls12_381.")
  Curve curve;

  @Mixin BackendOptions options;

  @Override
  public Integer call() throws IOException {
    try (OpenDevice device = options.backends().build().open(Long.MAX_VALUE)) {
      HashCode digest = Hashing.sha256().hashBytes(MESSAGE);
      CompiledCircuit circuit = CompiledCircuit.compile(curve, PREIMAGE);
      System.out.println(
          "Statement  I know a message whose SHA-256 is "
              + digest.toString().substring(0, 16)
              + "...");
      System.out.println("Circuit    " + circuit.shape().rows() + " constraints on " + curve);
      System.out.println("Backend    " + device);
      try (ProvingKey key = setUp(circuit, device)) {
        Proof proof = prove(circuit, key, device);
        // The verifier's inputs come from the digest alone, as a real verifier's would.
        if (!key.verifier().verify(proof, Bits.inputsOf(curve.fr(), digest.asBytes()))) {
          throw new BackendException("the proof is not for the message's digest");
        }
      }
    }
    System.out.println("The proof is valid.");
    return ExitCodes.DONE;
  }

  private static ProvingKey setUp(CompiledCircuit circuit, OpenDevice device) throws IOException {
    Stopwatch stopwatch = Stopwatch.createStarted();
    Path file = Files.createTempFile("grotto-demo", ".zkey");
    file.toFile().deleteOnExit();
    try (Progress progress = new Progress("Setup")) {
      TestSetup.write(
          circuit.shape(), KeyFormat.ZKEY, file, device.device(), progress::setFraction);
    }
    System.out.println("Test key   " + Reports.formatDuration(stopwatch.elapsed()));
    return Zkey.open(file, circuit.shape());
  }

  private static Proof prove(CompiledCircuit circuit, ProvingKey key, OpenDevice device) {
    Stopwatch stopwatch = Stopwatch.createStarted();
    Progress progress = new Progress("Proving");
    Timings timings = progress.followPhases();
    Proof proof;
    try (progress;
        Prover prover = Prover.load(key, device.device(), Reuse.ONCE, timings)) {
      Witness witness = timings.time(Phase.WITNESS, () -> circuit.witness(PREIMAGE));
      proof = prover.prove(witness, timings).proof();
    }
    System.out.println("Proof      " + Reports.formatDuration(stopwatch.elapsed()));
    System.out.println(Reports.formatPhaseTable(timings));
    return proof;
  }
}
