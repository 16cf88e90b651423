package grotto.backend.gpu.source;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The generated PTX needs an NVIDIA GPU to run, so these tests interpret it. */
class CarryChainsTest {
  private static final int TRIALS = 300;
  private static final long[] EDGE_WORDS = {0, 1, 0x80000000L, 0xfffffffeL, 0xffffffffL};

  static Stream<Modulus> moduli() {
    return Arrays.stream(Curve.values())
        .flatMap(curve -> Stream.of(curve.fr(), curve.fq()))
        .map(Modulus::of);
  }

  @ParameterizedTest
  @MethodSource("moduli")
  void agreesWithBigInteger(Modulus modulus) {
    String header = new CarryChains(modulus).generateHeader();
    PtxInterpreter add = new PtxInterpreter(header, "limbs_add");
    PtxInterpreter subtract = new PtxInterpreter(header, "limbs_sub");
    PtxInterpreter subtractWide = new PtxInterpreter(header, "wide_sub");
    PtxInterpreter multiply = new PtxInterpreter(header, "limbs_mul");
    PtxInterpreter square = new PtxInterpreter(header, "limbs_sqr");
    PtxInterpreter reduce = new PtxInterpreter(header, "limbs_reduce");
    PtxInterpreter fused = new PtxInterpreter(header, "limbs_mul_reduce");
    int limbs = modulus.limbs();
    BigInteger p = modulus.value();
    BigInteger radix = wordRange(limbs);
    Random random = new Random(1);
    for (int trial = 0; trial < TRIALS; trial++) {
      BigInteger a = trial == 0 ? radix.subtract(ONE) : randomWithEdgeWords(limbs, random);
      BigInteger b = trial < 2 ? a : randomWithEdgeWords(limbs, random);
      BigInteger c = randomWithEdgeWords(2 * limbs, random);
      BigInteger product = a.multiply(b);
      assertThat(add.run(limbs, a, b)).isEqualTo(a.add(b).mod(radix));
      assertThat(subtract.run(limbs, a, b)).isEqualTo(a.subtract(b).mod(wordRange(limbs + 1)));
      assertThat(subtractWide.run(2 * limbs, product, c))
          .isEqualTo(product.subtract(c).mod(wordRange(2 * limbs + 1)));
      assertThat(multiply.run(limbs, a, b)).isEqualTo(product);
      assertThat(square.run(limbs, a)).isEqualTo(a.pow(2));
      assertThat(reduce.run(limbs, a)).isEqualTo(reduceMontgomery(a, p, radix));
      if (modulus.allowsShortRows()) {
        // Their offset may lead to another representative, and slightly reduces the input range.
        BigInteger bounded = a.min(radix.subtract(p).subtract(ONE.shiftLeft(34)));
        BigInteger unreduced = fused.run(limbs, bounded, b);
        assertThat(unreduced.multiply(radix).mod(p)).isEqualTo(bounded.multiply(b).mod(p));
        assertThat(unreduced)
            .isLessThan(bounded.multiply(b).divide(radix).add(p).add(ONE.shiftLeft(33)));
      } else {
        BigInteger bounded = a.min(radix.subtract(p));
        assertThat(fused.run(limbs, bounded, b))
            .isEqualTo(reduceMontgomery(bounded.multiply(b), p, radix));
      }
    }
  }

  /** Montgomery's reduction, without the final subtraction. */
  private static BigInteger reduceMontgomery(BigInteger t, BigInteger p, BigInteger radix) {
    return t.multiply(p.negate().modInverse(radix)).mod(radix).multiply(p).add(t).divide(radix);
  }

  private static BigInteger wordRange(int words) {
    return ONE.shiftLeft(words * Integer.SIZE);
  }

  /** Returns a random number with many words that cause long carry propagation. */
  private static BigInteger randomWithEdgeWords(int words, Random random) {
    double edgeProbability = random.nextDouble();
    BigInteger number = BigInteger.ZERO;
    for (int i = 0; i < words; i++) {
      long word =
          random.nextDouble() < edgeProbability
              ? EDGE_WORDS[random.nextInt(EDGE_WORDS.length)]
              : random.nextLong(1L << Integer.SIZE);
      number = number.shiftLeft(Integer.SIZE).add(BigInteger.valueOf(word));
    }
    return number;
  }
}
