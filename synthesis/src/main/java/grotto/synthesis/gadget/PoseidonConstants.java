package grotto.synthesis.gadget;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import java.util.Arrays;
import java.util.function.IntFunction;

/** The round constants and the MDS matrix of one Poseidon permutation with the S-box x^5. */
final class PoseidonConstants {
  /** The full rounds before the partial ones; the same number follow them. */
  static final int HALF_FULL_ROUNDS = 4;

  /** circomlib's partial rounds for 1 to 16 inputs. */
  private static final int[] CIRCOM_PARTIAL_ROUNDS = {
    56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68
  };

  final int partialRounds;

  /** A round multiplies the state, as a column, by this matrix. */
  final Element[][] mds;

  /** What each round adds to the state before its S-boxes. */
  private final Element[][] roundConstants;

  private PoseidonConstants(int partialRounds, Element[][] roundConstants, Element[][] mds) {
    this.partialRounds = partialRounds;
    this.roundConstants = roundConstants;
    this.mds = mds;
  }

  /** The constants of neptune's standard strength, which Filecoin uses. */
  static PoseidonConstants neptune(PrimeField field, int width) {
    // The interpolation bound for 128-bit security at six full rounds, with a margin of 7.5%.
    double secure = Math.ceil(0.43 * 128 + Math.log(width) / Math.log(2) - 6);
    int partialRounds = (int) Math.ceil(1.075 * secure);
    Grain grain = new Grain(field, 1, width, 2 * HALF_FULL_ROUNDS, partialRounds);
    return new PoseidonConstants(
        partialRounds,
        generateRoundConstants(grain, width, partialRounds),
        cauchy(vector(width, field::of), vector(width, j -> field.of(width + j))));
  }

  /** The constants of the Poseidon paper's reference script, which circomlib uses. */
  static PoseidonConstants circom(PrimeField field, int width) {
    int partialRounds = CIRCOM_PARTIAL_ROUNDS[width - 2];
    Grain grain = new Grain(field, 0, width, 2 * HALF_FULL_ROUNDS, partialRounds);
    return new PoseidonConstants(
        partialRounds,
        generateRoundConstants(grain, width, partialRounds),
        cauchy(vector(width, _ -> grain.nextReduced()), vector(width, _ -> grain.nextReduced())));
  }

  int width() {
    return mds.length;
  }

  int rounds() {
    return roundConstants.length;
  }

  boolean isPartial(int round) {
    return round >= HALF_FULL_ROUNDS && round < HALF_FULL_ROUNDS + partialRounds;
  }

  /** What the first round adds before its S-boxes. */
  Element[] initialKeys() {
    return roundConstants[0];
  }

  /**
   * What each round adds after its S-boxes, once every later constant has been moved back through
   * the matrix to the preceding S-box (eprint 2019/458, B). A partial round uses only entry 0.
   */
  Element[][] keysAfterSboxes() {
    Element[][] inverseMds = Matrices.inverse(mds);
    Element zero = mds[0][0].field().zero();
    Element[][] keys = new Element[rounds()][];
    Element[] carried = vector(width(), _ -> zero);
    for (int round = rounds() - 1; round >= 0; round--) {
      Element[] key = Matrices.apply(inverseMds, carried);
      keys[round] = key;
      carried = roundConstants[round].clone();
      for (int i = 1; isPartial(round) && i < width(); i++) {
        carried[i] = carried[i].add(key[i]);
      }
    }
    return keys;
  }

  private static Element[][] generateRoundConstants(Grain grain, int width, int partialRounds) {
    Element[][] constants = new Element[2 * HALF_FULL_ROUNDS + partialRounds][];
    Arrays.setAll(constants, _ -> vector(width, _ -> grain.nextElement()));
    return constants;
  }

  private static Element[][] cauchy(Element[] xs, Element[] ys) {
    return Arrays.stream(xs)
        .map(x -> vector(ys.length, j -> x.add(ys[j]).inverse()))
        .toArray(Element[][]::new);
  }

  private static Element[] vector(int length, IntFunction<Element> entry) {
    Element[] vector = new Element[length];
    Arrays.setAll(vector, entry);
    return vector;
  }
}
