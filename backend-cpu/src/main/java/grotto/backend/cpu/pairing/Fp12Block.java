package grotto.backend.cpu.pairing;

import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.field.QuadraticField;
import grotto.backend.cpu.field.Batches;
import grotto.backend.cpu.field.TransposeBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One element of Fq2[w] / (w⁶ - ξ) in each lane of a block, for ξ = 1 + u. Its coefficients stay
 * reduced, so the other factor of a product may be any balanced element.
 */
final class Fp12Block {
  private static final int DEGREE = 6;

  /** A product wraps around by at most this many powers of w. */
  private static final int WRAP = 3;

  private final Batches prime;
  private final TransposeBuffer buffer;

  /**
   * The real and imaginary parts of the coefficients, one block each. The {@link #WRAP} blocks
   * before each hold ξ times the last coefficients, which are those of the negative powers of w.
   */
  private final int re;

  private final int im;

  // Scratch: the real parts of six coefficients, followed by their imaginary parts.
  private final int first;
  private final int second;

  Fp12Block(Batches prime) {
    this.prime = prime;
    buffer = new TransposeBuffer(prime, 2 * DEGREE, Batches.LANES);
    re = prime.block(prime.reserve(WRAP + DEGREE), WRAP);
    im = prime.block(prime.reserve(WRAP + DEGREE), WRAP);
    first = prime.reserve(2 * DEGREE);
    second = prime.reserve(2 * DEGREE);
  }

  /** Sets this to a block of the prime field. */
  void set(int block) {
    prime.clear(re, DEGREE);
    prime.clear(im, DEGREE);
    prime.copy(re, block, 1);
  }

  /** Multiplies by w³ + a·w² + b. */
  void multiplyByLine(int aRe, int aIm, int bRe, int bIm) {
    extendBelowZero();
    for (int k = 0; k < DEGREE; k++) {
      multiplyCoefficient(prime.block(first, k), k - 2, aRe, aIm);
      multiplyCoefficient(prime.block(second, k), k, bRe, bIm);
    }
    int firstIm = prime.block(first, DEGREE);
    prime.combine(first, first, 1, second, 1, prime.block(re, -3), DEGREE);
    prime.combine(firstIm, firstIm, 1, prime.block(second, DEGREE), 1, prime.block(im, -3), DEGREE);
    storeFirst();
  }

  void square() {
    extendBelowZero();
    prime.clear(first, 2 * DEGREE);
    for (int i = 0; i < DEGREE; i++) {
      for (int j = i; j < DEGREE; j++) {
        int power = i + j < DEGREE ? j : j - DEGREE;
        multiplyCoefficient(second, power, prime.block(re, i), prime.block(im, i));
        for (int part = 0; part < 2 * DEGREE; part += DEGREE) {
          int sum = prime.block(first, part + i + power);
          prime.combine(sum, sum, i == j ? 1 : 2, prime.block(second, part), 0, sum, 1);
        }
      }
    }
    storeFirst();
  }

  /** Negates the odd coefficients. */
  void conjugate() {
    for (int k = 1; k < DEGREE; k += 2) {
      for (int block : new int[] {prime.block(re, k), prime.block(im, k)}) {
        prime.combine(block, block, -2, block, 0, block, 1);
      }
    }
  }

  /** Returns each lane's coefficients, all multiplied by the Montgomery radix. */
  List<List<Element>> readLanes(QuadraticField fq2) {
    for (int k = 0; k < DEGREE; k++) {
      buffer.pack(prime.block(re, k), 2 * k, 0, 1);
      buffer.pack(prime.block(im, k), 2 * k + 1, 0, 1);
    }
    PrimeField fq = fq2.prime();
    int partCount = 2 * DEGREE * Batches.LANES;
    MemorySegment bytes = MemorySegment.ofArray(new byte[partCount * fq.byteLength()]);
    buffer.write(bytes, 0, Batches.LANES);
    List<Element> parts =
        IntStream.range(0, partCount)
            .mapToObj(i -> fq.read(bytes, (long) i * fq.byteLength()).orElseThrow())
            .toList();
    List<Element> coefficients =
        IntStream.range(0, partCount / 2)
            .mapToObj(i -> fq2.of(parts.get(2 * i), parts.get(2 * i + 1)))
            .toList();
    return IntStream.range(0, Batches.LANES)
        .mapToObj(lane -> coefficients.subList(lane * DEGREE, (lane + 1) * DEGREE))
        .toList();
  }

  private void extendBelowZero() {
    int topRe = prime.block(re, DEGREE - WRAP);
    int topIm = prime.block(im, DEGREE - WRAP);
    prime.combine(prime.block(re, -WRAP), topRe, -1, topIm, 0, topIm, WRAP);
    prime.combine(prime.block(im, -WRAP), topRe, 1, topIm, 0, topIm, WRAP);
  }

  /** Sets the scratch coefficient at {@code out} to that of w^power times an element of Fq2. */
  private void multiplyCoefficient(int out, int power, int factorRe, int factorIm) {
    int real = prime.block(re, power);
    int imaginary = prime.block(im, power);
    prime.multiplySum(out, real, factorRe, -1, imaginary, factorIm, 1);
    prime.multiplySum(prime.block(out, DEGREE), real, factorIm, 1, imaginary, factorRe, 1);
  }

  private void storeFirst() {
    prime.copy(re, first, DEGREE);
    prime.copy(im, prime.block(first, DEGREE), DEGREE);
  }
}
