package grotto.synthesis.gadget;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ObjectArrays;
import com.google.common.math.IntMath;
import grotto.api.circuit.Bit;
import grotto.api.circuit.ConstraintSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** SHA-256 (FIPS 180-4), at about 26,000 constraints per 64-byte block. */
public final class Sha256 {
  private static final int BLOCK_BITS = 512;
  private static final int BLOCK_WORDS = 16;
  private static final int ROUNDS = 64;
  private static final Word[] INITIAL_STATE = fractionsOfPrimes(8, Math::sqrt);
  private static final Word[] ROUND_CONSTANTS = fractionsOfPrimes(ROUNDS, StrictMath::cbrt);

  private Sha256() {}

  /** Returns the 256 bits of a message's digest. {@link Bits} describes the order of both. */
  public static List<Bit> hash(ConstraintSystem cs, List<Bit> message) {
    checkArgument(
        message.size() % Byte.SIZE == 0,
        "message must have a multiple of 8 bits: %s",
        message.size());
    int[] wires = new int[message.size()];
    long structureHash = BLOCK_BITS;
    for (int i = 0; i < wires.length; i++) {
      Bit bit = message.get(i);
      wires[i] = bit.wire();
      structureHash = structureHash * 31 + (bit.negated() ? 1 : 0);
    }
    return cs.defineFixedGadget(structureHash, wires, () -> absorb(cs, padded(message)));
  }

  private static List<Bit> padded(List<Bit> message) {
    List<Bit> padded = new ArrayList<>(message.size() + 2 * BLOCK_BITS);
    padded.addAll(message);
    padded.add(Bit.TRUE);
    while ((padded.size() + Long.SIZE) % BLOCK_BITS != 0) {
      padded.add(Bit.FALSE);
    }
    padded.addAll(Bits.constant(message.size(), Long.SIZE).reversed());
    return padded;
  }

  private static List<Bit> absorb(ConstraintSystem cs, List<Bit> blocks) {
    Word[] state = INITIAL_STATE;
    for (int start = 0; start < blocks.size(); start += BLOCK_BITS) {
      Word[] before = state;
      int first = start;
      state = Words.compute(cs, ops -> compress(ops, before, schedule(cs, ops, blocks, first)));
    }
    List<Bit> digest = new ArrayList<>(state.length * Word.SIZE);
    for (Word word : state) {
      digest.addAll(word.bits().reversed());
    }
    return digest;
  }

  private static Word[] schedule(ConstraintSystem cs, Words ops, List<Bit> blocks, int start) {
    Word[] w = new Word[ROUNDS];
    for (int t = 0; t < BLOCK_WORDS; t++) {
      int lowest = start + (t + 1) * Word.SIZE - 1;
      w[t] = Word.of(i -> blocks.get(lowest - i), cs.isRecordingConstraints());
    }
    for (int t = BLOCK_WORDS; t < ROUNDS; t++) {
      Word s0 = smallSigma(ops, w[t - 15], 7, 18, 3);
      Word s1 = smallSigma(ops, w[t - 2], 17, 19, 10);
      w[t] = ops.add(w[t - 16], s0, w[t - 7], s1);
    }
    return w;
  }

  /**
   * A round leaves a and e as lists of addends. The next round adds them when it needs them, and
   * the last round's are added directly to the new state, which saves two additions.
   */
  private static Word[] compress(Words ops, Word[] state, Word[] w) {
    Word[] nextA = {state[0]};
    Word b = state[1];
    Word c = state[2];
    Word d = state[3];
    Word[] nextE = {state[4]};
    Word f = state[5];
    Word g = state[6];
    Word h = state[7];
    for (int t = 0; t < ROUNDS; t++) {
      Word e = t == 0 ? nextE[0] : ops.add(nextE);
      Word s1 = bigSigma(ops, e, 6, 11, 25);
      Word choice = ops.choose(e, f, g);
      Word a = t == 0 ? nextA[0] : ops.add(nextA);
      Word s0 = bigSigma(ops, a, 2, 13, 22);
      Word majority = ops.majority(a, b, c);
      nextE = new Word[] {h, s1, choice, ROUND_CONSTANTS[t], w[t], d};
      nextA = new Word[] {h, s1, choice, ROUND_CONSTANTS[t], w[t], s0, majority};
      h = g;
      g = f;
      f = e;
      d = c;
      c = b;
      b = a;
    }
    return new Word[] {
      ops.add(ObjectArrays.concat(nextA, state[0])),
      ops.add(b, state[1]),
      ops.add(c, state[2]),
      ops.add(d, state[3]),
      ops.add(ObjectArrays.concat(nextE, state[4])),
      ops.add(f, state[5]),
      ops.add(g, state[6]),
      ops.add(h, state[7])
    };
  }

  private static Word smallSigma(Words ops, Word x, int first, int second, int shift) {
    return ops.xor(ops.xor(x.rotateRight(first), x.rotateRight(second)), x.shiftRight(shift));
  }

  private static Word bigSigma(Words ops, Word x, int first, int second, int third) {
    return ops.xor(ops.xor(x.rotateRight(first), x.rotateRight(second)), x.rotateRight(third));
  }

  /** The first 32 fractional bits of a root of each of the first primes (sections 4.2.2, 5.3.3). */
  private static Word[] fractionsOfPrimes(int count, DoubleUnaryOperator root) {
    return IntStream.iterate(2, n -> n + 1)
        .filter(IntMath::isPrime)
        .limit(count)
        .mapToObj(prime -> Word.constant((int) (long) (root.applyAsDouble(prime) * 0x1p32)))
        .toArray(Word[]::new);
  }
}
