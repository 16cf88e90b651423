package grotto.circom.ceremony;

import grotto.api.FalseStatementException;
import grotto.api.curve.Point;
import grotto.api.field.Element;
import grotto.api.internal.Parallel;
import grotto.prover.pairing.Subgroups;
import java.util.Arrays;

/** Verifies that a key's contributions lead from δ = 1 to the δ of its header. */
final class ChainVerifier {
  private ChainVerifier() {}

  /** Verifies the transcript hashes and the proofs of knowledge. */
  static void verifyProofs(CeremonyKey key) {
    TranscriptHasher hasher = new TranscriptHasher().addBytes(key.circuitHash);
    for (int index = 0; index < key.records.size(); index++) {
      ContributionRecord record = key.records.get(index);
      byte[] expected = hasher.copy().addPoints(record.base(), record.scaledBase()).finish();
      if (!Arrays.equals(expected, record.transcriptHash())) {
        throw newRejection(key, index, "has a hash that does not match the transcript before it");
      }
      record.addTo(hasher);
    }
    Parallel.forRanges(key.records.size(), 1, (index, _) -> verifyProof(key, (int) index));
    if (!key.delta1.equals(getDeltaBefore(key, key.records.size()))) {
      throw new FalseStatementException(
          key.path + ": delta in G1 is not the result of the contributions");
    }
    if (!Ratios.areEqual(
        key.curve.g1().generator(), key.delta1, key.curve.g2().generator(), key.delta2)) {
      throw new FalseStatementException(key.path + ": delta in G2 does not match delta in G1");
    }
  }

  /** Recomputes each beacon's secret, in a time that the key's iteration exponents determine. */
  static void verifyBeacons(CeremonyKey key) {
    for (int index = 0; index < key.records.size(); index++) {
      ContributionRecord record = key.records.get(index);
      if (record.beacon().isPresent()) {
        Sampler sampler = new Sampler(record.beacon().get().deriveSeed());
        Element secret = sampler.nextElement(key.curve.fr());
        Point base = sampler.nextPoint(key.curve.g1());
        if (!base.equals(record.base()) || !base.multiply(secret).equals(record.scaledBase())) {
          throw newRejection(key, index, "is not derived from its beacon");
        }
      }
    }
  }

  private static void verifyProof(CeremonyKey key, int index) {
    ContributionRecord record = key.records.get(index);
    if (record.listPoints().stream()
        .anyMatch(point -> point.isInfinity() || !Subgroups.isInSubgroup(point))) {
      throw newRejection(key, index, "has a point that is infinity or outside the subgroup");
    }
    Point challenge = ContributionRecord.deriveChallenge(key.curve, record.transcriptHash());
    if (!Ratios.areEqual(record.base(), record.scaledBase(), challenge, record.scaledChallenge())) {
      throw newRejection(key, index, "has an invalid proof of knowledge");
    }
    if (!Ratios.areEqual(
        getDeltaBefore(key, index), record.delta(), challenge, record.scaledChallenge())) {
      throw newRejection(key, index, "does not multiply the previous delta by its secret");
    }
  }

  private static Point getDeltaBefore(CeremonyKey key, int index) {
    return index == 0 ? key.curve.g1().generator() : key.records.get(index - 1).delta();
  }

  private static FalseStatementException newRejection(CeremonyKey key, int index, String reason) {
    return new FalseStatementException(key.path + ": contribution " + (index + 1) + " " + reason);
  }
}
