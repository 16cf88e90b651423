package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.backend.Device;
import grotto.api.curve.Point;
import grotto.prover.backends.Backends;
import grotto.prover.groth16.Proof;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Deterministic inputs. The aggregation protocol does not depend on the proofs being valid. */
final class AggregationFixtures {
  static final Device DEVICE = Backends.builder().build().openHost().device();
  static final byte[] BINDING = HexFormat.of().parseHex("0123456789abcdef".repeat(4));

  private AggregationFixtures() {}

  static Path writeSrs(Path directory, int proofCount) {
    Path file = directory.resolve("test.srs");
    TestSrs.write(
        file, proofCount, DEVICE, List.of(CURVE.fr().of(3).inverse(), CURVE.fr().of(5).inverse()));
    return file;
  }

  static List<Proof> createProofs(int count) {
    Point g = CURVE.g1().generator();
    Point h = CURVE.g2().generator();
    return Stream.iterate(
            new Proof(g, h.twice(), g.twice()),
            proof -> new Proof(proof.a().twice(), proof.b().add(h), proof.c().add(proof.a())))
        .limit(count)
        .toList();
  }
}
