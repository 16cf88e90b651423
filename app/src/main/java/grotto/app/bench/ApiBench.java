package grotto.app.bench;

import grotto.api.BackendException;
import grotto.api.backend.Device;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.r1cs.Shape;
import grotto.api.r1cs.Witness;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.R1cs;
import grotto.prover.format.Wtns;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.groth16.Verifier;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.Checker;
import grotto.synthesis.CompiledCircuit;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code grotto bench api}. */
@Command(
    name = "api",
    description =
        "Time each call of the Java API on a Poseidon chain, from recording to verifying.",
    footer = {"%nExample:", "  grotto bench api --sizes 700,150000 --curves bn254"})
final class ApiBench extends Benchmark {
  private static final int BATCH_SIZE = 64;

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      converter = Sizes.class,
      description = "Rows of the circuit (default: 700,150000).")
  private List<Long> sizes = List.of(700L, 150_000L);

  @Override
  void run(OpenDevice open) {
    for (Curve curve : curves) {
      for (long size : sizes) {
        try (WorkDirectory directory = new WorkDirectory(null)) {
          new ApiCalls(open, curve, size).timeAll(directory);
        }
      }
    }
  }

  /** A call that only writes a file is checked by the later one that reads it. */
  private final class ApiCalls {
    private final OpenDevice open;
    private final Curve curve;
    private final long size;

    ApiCalls(OpenDevice open, Curve curve, long size) {
      this.open = open;
      this.curve = curve;
      this.size = size;
    }

    void timeAll(WorkDirectory directory) {
      Circuit circuit = new PoseidonChain(size);
      CompiledCircuit compiled = CompiledCircuit.compile(curve, circuit);
      Shape shape = compiled.shape();
      Witness witness = compiled.witness(circuit);
      Path r1cs = directory.resolve("chain.r1cs");
      Path wtns = directory.resolve("chain.wtns");
      Path zkey = directory.resolve("chain.zkey");
      timeAndCheck(
          "compile", () -> CompiledCircuit.compile(curve, circuit).shape().rows() == shape.rows());
      timeInArena(
          "witness", arena -> compiled.witness(circuit, arena).get(1).equals(witness.get(1)));
      timeAndCheck("Checker.violations", () -> Checker.violations(shape, witness, 1).isEmpty());
      timeCall("R1cs.write", () -> R1cs.write(r1cs, shape));
      timeInArena("R1cs.read", arena -> R1cs.read(r1cs, arena).rows() == shape.rows());
      timeCall("Wtns.write", () -> Wtns.write(wtns, witness));
      timeInArena("Wtns.read", arena -> Wtns.read(wtns, arena).get(1).equals(witness.get(1)));
      timeCall(
          "TestSetup.write", () -> TestSetup.write(shape, KeyFormat.ZKEY, zkey, open.device()));
      timeProving(zkey, witness);
    }

    private void timeProving(Path zkey, Witness witness) {
      Device device = open.device();
      for (Reuse reuse : Reuse.values()) {
        timeCall(
            "Prover.load " + reuse,
            () -> {
              try (ProvingKey key = Zkey.open(zkey)) {
                Prover.load(key, device, reuse, new Timings()).close();
              }
            });
      }
      try (ProvingKey key = Zkey.open(zkey);
          Prover prover = Prover.load(key, device, Reuse.MANY, new Timings())) {
        timeCall("prove", () -> prover.prove(witness, new Timings()));
        ProvedStatement proved = prover.prove(witness, new Timings());
        Verifier verifier = key.verifier();
        timeCall("new Verifier", () -> new Verifier(Zkey.readVerifyingKey(zkey)).key());
        timeAndCheck("verify", () -> verifier.verify(proved.proof(), proved.publicInputs()));
        List<ProvedStatement> batch = Collections.nCopies(BATCH_SIZE, proved);
        timeAndCheck("findInvalid of " + BATCH_SIZE, () -> verifier.findInvalid(batch).isEmpty());
      }
    }

    private void timeCall(String call, Runnable work) {
      timeAndCheck(
          call,
          () -> {
            work.run();
            return true;
          });
    }

    private void timeInArena(String call, Predicate<Arena> isCorrect) {
      timeAndCheck(
          call,
          () -> {
            try (Arena arena = Arena.ofShared()) {
              return isCorrect.test(arena);
            }
          });
    }

    private void timeAndCheck(String call, BooleanSupplier isCorrect) {
      String work = "api " + call + " " + curve;
      Session.Runs<Boolean> runs =
          session.time(
              isCorrect::getAsBoolean,
              correct -> {
                if (!correct) {
                  throw new BackendException(work + " gave a wrong result");
                }
              });
      session.report(runs.toRow(work, size, open.backend(), Map.of()));
    }
  }
}
