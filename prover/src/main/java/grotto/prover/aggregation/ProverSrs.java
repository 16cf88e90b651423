package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;

import grotto.api.BadInputException;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.prover.format.InputSource;
import grotto.prover.pairing.Pairing;
import grotto.prover.pairing.Points;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The part of an SRS that aggregates up to a given number of proofs. Immutable. */
public final class ProverSrs {
  private static final int WEIGHT_BITS = 128;

  /** One secret's powers: 2n in G1 and n in G2, for up to n proofs. */
  record Powers(PointArray g1, PointArray g2) {}

  final String name;
  final Powers first;
  final Powers second;
  private final VerifierSrs verifierSrs;

  private ProverSrs(String name, SrsFile file, int proofCount) {
    this.name = name;
    verifierSrs = new VerifierSrs(file);
    first = readPowers(file, 0, proofCount);
    second = readPowers(file, 1, proofCount);
  }

  /**
   * Decodes and checks the points for {@code maxProofCount} proofs, rounded up to a power of two.
   *
   * @throws BadInputException if the file is malformed or too small
   */
  public static ProverSrs read(Path file, int maxProofCount) {
    return read(InputSource.ofFile(file), maxProofCount);
  }

  /** Like {@link #read(Path, int)}, from any source. */
  public static ProverSrs read(InputSource source, int maxProofCount) {
    int proofCount = Batch.roundUp(maxProofCount);
    return source.read(bytes -> new ProverSrs(source.toString(), new SrsFile(bytes), proofCount));
  }

  /** Returns the most proofs that this SRS aggregates. */
  public int maxProofCount() {
    return (int) first.g2().size();
  }

  /** Returns the part that verifiers need. */
  public VerifierSrs verifierSrs() {
    return verifierSrs;
  }

  /** Returns whether each array holds the successive powers of its secret. It uses no backend. */
  boolean isConsistent() {
    Pairing pairing = Pairing.of(CURVE);
    for (Powers powers : List.of(first, second)) {
      List<Point> g1 = combineShifted(powers.g1());
      List<Point> g2 = combineShifted(powers.g2());
      if (!pairing
              .pair(g1.get(0), powers.g2().get(1))
              .equals(pairing.pair(g1.get(1), powers.g2().get(0)))
          || !pairing
              .pair(powers.g1().get(1), g2.get(0))
              .equals(pairing.pair(powers.g1().get(0), g2.get(1)))) {
        return false;
      }
    }
    return true;
  }

  /** Returns Σ ρᵢ·Pᵢ and Σ ρᵢ·Pᵢ₊₁ for random ρ. Their ratio is the secret if every ratio is. */
  private static List<Point> combineShifted(PointArray array) {
    SecureRandom random = new SecureRandom();
    List<Point> points = LongStream.range(0, array.size()).mapToObj(array::get).toList();
    List<BigInteger> weights =
        Stream.generate(() -> new BigInteger(WEIGHT_BITS, random))
            .limit(points.size() - 1)
            .toList();
    return Stream.of(0, 1)
        .map(
            shift ->
                Points.multiScalarMultiply(
                    array.group(), points.subList(shift, shift + weights.size()), weights))
        .toList();
  }

  private static Powers readPowers(SrsFile file, int secret, int proofCount) {
    return new Powers(
        PointVectors.toArray(file.readPowers(CURVE.g1(), secret, 2 * proofCount), Arena.ofAuto()),
        PointVectors.toArray(file.readPowers(CURVE.g2(), secret, proofCount), Arena.ofAuto()));
  }
}
