package grotto.app.bench;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Reuse;
import grotto.api.circuit.Circuit;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.prover.aggregation.AggregateProof;
import grotto.prover.aggregation.AggregateVerifier;
import grotto.prover.aggregation.Aggregator;
import grotto.prover.aggregation.ProverSrs;
import grotto.prover.aggregation.TestSrs;
import grotto.prover.backends.OpenDevice;
import grotto.prover.format.Zkey;
import grotto.prover.groth16.KeyFormat;
import grotto.prover.groth16.Proof;
import grotto.prover.groth16.ProvedStatement;
import grotto.prover.groth16.Prover;
import grotto.prover.groth16.ProvingKey;
import grotto.prover.groth16.Timings;
import grotto.prover.groth16.VerifyingKey;
import grotto.prover.setup.TestSetup;
import grotto.synthesis.CompiledCircuit;
import grotto.synthesis.gadget.Numbers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code grotto bench aggregate}. */
@Command(
    name = "aggregate",
    description = "Time SnarkPack aggregation and its verifier, on BLS12-381.",
    footer = {"%nExample:", "  grotto bench aggregate --sizes 128,1024 --backend cpu"})
final class AggregateBench extends Benchmark {
  private static final Curve CURVE = Curve.BLS12_381;
  private static final Circuit PRODUCT =
      cs -> Numbers.publish(cs, Numbers.multiply(cs, cs.secret(3), cs.secret(11)));

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      converter = Sizes.class,
      description = "Proofs in an aggregate (default: 128,1024).")
  private List<Long> sizes = List.of(128L, 1024L);

  @Override
  void run(OpenDevice open) {
    if (!curves.contains(CURVE)) {
      throw new BadInputException("aggregation needs " + CURVE + ": curves=" + curves);
    }
    CompiledCircuit circuit = CompiledCircuit.compile(CURVE, PRODUCT);
    try (WorkDirectory directory = new WorkDirectory(null)) {
      Path keyFile = directory.resolve("product.zkey");
      TestSetup.write(circuit.shape(), KeyFormat.ZKEY, keyFile, open.device());
      try (ProvingKey key = Zkey.open(keyFile);
          Prover prover = Prover.load(key, open.device(), Reuse.ONCE, new Timings())) {
        ProvedStatement first = prover.prove(circuit.witness(PRODUCT), new Timings());
        for (long size : sizes) {
          timeSize(
              open,
              key.verifyingKey(),
              first,
              Math.clamp(size, 0, Integer.MAX_VALUE),
              directory.resolve("test.srs"));
        }
      }
    }
  }

  private void timeSize(
      OpenDevice open, VerifyingKey key, ProvedStatement first, int size, Path srsFile) {
    TestSrs.write(srsFile, size, open.device());
    ProverSrs srs = ProverSrs.read(srsFile, size);
    List<ProvedStatement> statements =
        Stream.iterate(first, previous -> rerandomize(previous, key)).limit(size).toList();
    List<List<Element>> inputs = statements.stream().map(ProvedStatement::publicInputs).toList();
    Aggregator aggregator = new Aggregator(srs, key, open.device());
    AggregateVerifier verifier = new AggregateVerifier(srs.verifierSrs(), key);

    // The aggregator verifies its own result.
    Session.Runs<AggregateProof> runs =
        session.time(() -> aggregator.aggregate(statements), _ -> {});
    session.report(runs.toRow("aggregate", size, open.backend(), Map.of()));
    byte[] bytes = runs.results().getFirst().toBytes();
    Supplier<Boolean> verification = () -> verifier.verify(AggregateProof.decode(bytes), inputs);
    session.report(
        session
            .time(verification, AggregateBench::requireValid)
            .toRow("verify aggregate", size, open.backend(), Map.of()));
  }

  private static void requireValid(boolean isValid) {
    if (!isValid) {
      throw new BackendException("the aggregate is invalid");
    }
  }

  /** Returns another valid proof of the same statement, faster than proving it again. */
  private static ProvedStatement rerandomize(ProvedStatement statement, VerifyingKey key) {
    Proof proof = statement.proof();
    Point a = proof.a().multiply(CURVE.fr().of(2).inverse());
    return new ProvedStatement(
        new Proof(a, proof.b().twice().add(key.delta()), proof.c().add(a)),
        statement.publicInputs());
  }
}
