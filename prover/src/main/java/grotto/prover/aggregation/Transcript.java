package grotto.prover.aggregation;

import static grotto.prover.aggregation.Batch.CURVE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import grotto.prover.aggregation.AggregateProof.Folded;
import grotto.prover.aggregation.Claims.Commitment;
import grotto.prover.aggregation.Claims.Round;
import grotto.prover.format.internal.BinaryWriter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The Fiat-Shamir challenges of one aggregate. The prover and the verifier call the same methods,
 * in the order of their declaration.
 */
final class Transcript {
  private final SnarkPackVersion version;
  private final Element commitmentHash;
  private final Element r;
  private final List<Element> roundChallenges = new ArrayList<>();
  private Element previous;
  private byte[] lastRound = new byte[0];

  Transcript(SnarkPackVersion version, Commitment ab, Commitment c, byte[] binding) {
    this.version = version;
    commitmentHash = hash(append(startMessage("hcom"), ab, c));
    r =
        hash(
            startMessage("random-r")
                .bytes(commitmentHash.toBytes())
                .u64(binding.length)
                .bytes(binding));
    previous = r;
  }

  /** Returns the challenge whose powers combine the Groth16 equations. */
  Element r() {
    return r;
  }

  void absorbClaims(Claims claims) {
    previous =
        hash(
            startMessage("gipa-0")
                .bytes(commitmentHash.toBytes())
                .bytes(claims.z().toBytes())
                .compressedPoints(List.of(claims.zc()))
                .bytes(r.toBytes()));
  }

  /** Returns the round's challenge y, which folds the G2 vectors; 1/y folds the G1 vectors. */
  Element absorbRound(Round round) {
    Claims left = round.left();
    Claims right = round.right();
    BinaryWriter terms =
        new BinaryWriter()
            .bytes(left.z().toBytes())
            .bytes(right.z().toBytes())
            .compressedPoints(List.of(left.zc(), right.zc()));
    lastRound = append(terms, left.ab(), right.ab(), left.c(), right.c()).toBytes();
    if (version == SnarkPackVersion.V2 || !roundChallenges.isEmpty()) {
      previous =
          hash(
              startMessage("gipa-" + roundChallenges.size())
                  .bytes(previous.toBytes())
                  .bytes(lastRound));
    }
    roundChallenges.add(previous);
    return previous;
  }

  /** Returns the point at which the folded keys are opened. */
  Element computeOpeningPoint(Folded folded) {
    byte[] x = previous.inverse().toBytes();
    BinaryWriter message = startMessage("random-z");
    if (version == SnarkPackVersion.V1) {
      return hash(message.bytes(x).compressedPoints(folded.keys().toList()));
    }
    Element link =
        hash(
            startMessage("gipa-extra-link")
                .bytes(x)
                .compressedPoints(folded.getProofPoints())
                .bytes(lastRound));
    return hash(
        message
            .bytes(link.toBytes())
            .compressedPoints(folded.keys().toList())
            .compressedPoints(folded.getProofPoints()));
  }

  /** Returns the polynomial that gives a folded v at its secret. */
  FoldingPolynomial getVPolynomial() {
    return new FoldingPolynomial(roundChallenges.reversed(), 0);
  }

  /** Returns the same for w, which starts at power n and was scaled by the powers of 1/r. */
  FoldingPolynomial getWPolynomial() {
    List<Element> factors = new ArrayList<>();
    Element power = r;
    for (Element y : roundChallenges.reversed()) {
      factors.add(y.multiply(power).inverse());
      power = power.square();
    }
    return new FoldingPolynomial(factors, 1 << factors.size());
  }

  /** Version 2 keeps the prefix of version 1. */
  private static BinaryWriter startMessage(String tag) {
    return new BinaryWriter().bytes(("snarkpack-v1" + tag).getBytes(US_ASCII));
  }

  private static BinaryWriter append(BinaryWriter message, Commitment... commitments) {
    for (Commitment commitment : commitments) {
      message.bytes(commitment.t().toBytes()).bytes(commitment.u().toBytes());
    }
    return message;
  }

  /** Appends counters until the low 255 bits of the digest are a scalar other than 0 and 1. */
  private static Element hash(BinaryWriter message) {
    for (long counter = 1; ; counter++) {
      byte[] digest =
          Hashing.sha256().hashBytes(message.bytes(Longs.toByteArray(counter)).toBytes()).asBytes();
      digest[Curve.SCALAR_BYTES - 1] &= Byte.MAX_VALUE;
      Optional<Element> scalar =
          CURVE
              .fr()
              .read(MemorySegment.ofArray(digest), 0)
              .filter(value -> !value.isZero() && !value.equals(CURVE.fr().one()));
      if (scalar.isPresent()) {
        return scalar.get();
      }
    }
  }
}
