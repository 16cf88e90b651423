package grotto.prover.aggregation;

import static grotto.prover.format.internal.SnarkPackFiles.MAX_PROOF_COUNT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import grotto.api.BadInputException;
import grotto.api.curve.Curve;
import grotto.api.field.Element;
import java.util.List;
import java.util.stream.IntStream;

/** The rules that the aggregator and the verifier both apply to a list of statements. */
final class Batch {
  static final Curve CURVE = Curve.BLS12_381;

  private Batch() {}

  /** Returns the least power of two that is at least 2 and at least {@code proofCount}. */
  static int roundUp(int proofCount) {
    if (proofCount < 1 || proofCount > MAX_PROOF_COUNT) {
      throw new BadInputException(
          "an aggregate holds 1 to %s proofs: proofCount=%s"
              .formatted(MAX_PROOF_COUNT, proofCount));
    }
    return Math.max(2, Integer.highestOneBit(2 * proofCount - 1));
  }

  /** Repeats the last item up to the size that {@link #roundUp} returns. */
  static <T> List<T> pad(List<T> items) {
    return IntStream.range(0, roundUp(items.size()))
        .mapToObj(i -> items.get(Math.min(i, items.size() - 1)))
        .toList();
  }

  /** Returns a binding that commits to every public input. */
  static byte[] hashPublicInputs(List<List<Element>> publicInputs) {
    Hasher hasher = Hashing.sha256().newHasher().putString("grotto-snarkpack-inputs", US_ASCII);
    for (List<Element> inputs : publicInputs) {
      hasher.putLong(inputs.size());
      inputs.forEach(input -> hasher.putBytes(input.toBytes()));
    }
    return hasher.hash().asBytes();
  }

  static void requireCurve(String name, Curve curve) {
    if (curve != CURVE) {
      throw new BadInputException(name + " is on " + curve + ", but aggregation needs " + CURVE);
    }
  }
}
