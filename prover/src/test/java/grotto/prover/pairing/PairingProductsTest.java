package grotto.prover.pairing;

import static grotto.api.curve.PointArray.Layout.MONTGOMERY;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import grotto.api.curve.Group;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.internal.MillerLoopRunner;
import grotto.prover.pairing.PairingProducts.Product;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairingProductsTest {
  private static final Curve CURVE = Curve.BLS12_381;
  private static final Gt GENERATOR =
      Pairing.of(CURVE).pair(CURVE.g1().generator(), CURVE.g2().generator());

  /** Sizes below, at and above a block and a chunk. Multiples of 0 are infinity. */
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 27, 267})
  void productsFollowFromTheDiscreteLogarithms(int size) {
    assertThat(ServiceLoader.load(MillerLoopRunner.class)).isNotEmpty();
    IntUnaryOperator p = i -> (i + 1) % 5;
    IntUnaryOperator otherP = i -> i - 9;
    IntUnaryOperator q = i -> (3 * i + 2) % 11;
    PointArray g2 = createMultiples(CURVE.g2(), size, q);
    PointArray g1 = createMultiples(CURVE.g1(), size, p);
    PairingProducts products = new PairingProducts();
    Product single = products.newProduct().add(g1, g2);
    Product both =
        products.newProduct().add(createMultiples(CURVE.g1(), size, otherP), g2).add(g1, g2);
    products.evaluate();

    assertThat(single.getValue())
        .isEqualTo(powGenerator(size, i -> p.applyAsInt(i) * q.applyAsInt(i)));
    assertThat(both.getValue())
        .isEqualTo(
            powGenerator(size, i -> (p.applyAsInt(i) + otherP.applyAsInt(i)) * q.applyAsInt(i)));
  }

  @Test
  void onlyElementsOfGtDecompress() {
    byte[] bytes = GENERATOR.compress();
    assertThat(Gt.decompress(MemorySegment.ofArray(bytes))).contains(GENERATOR);
    assertThat(Gt.decompress(MemorySegment.ofArray(new byte[bytes.length]))).isEmpty();
    // In the cyclotomic subgroup, but not of order r.
    Fp12 f = Fp12.of(CURVE, List.of(CURVE.xi(), CURVE.fq2().one()));
    Fp12 unitary = f.conjugate().multiply(f.inverse());
    assertThat(
            Gt.decompress(
                MemorySegment.ofArray(new Gt(unitary.frobenius(2).multiply(unitary)).compress())))
        .isEmpty();
  }

  private static Gt powGenerator(int size, IntUnaryOperator term) {
    return GENERATOR.pow(CURVE.fr().of(IntStream.range(0, size).map(term).sum()));
  }

  private static PointArray createMultiples(Group group, int size, IntUnaryOperator logarithm) {
    PointArray points = PointArray.allocate(group, MONTGOMERY, size, Arena.ofAuto());
    for (int i = 0; i < size; i++) {
      Point point = group.generator().multiply(BigInteger.valueOf(logarithm.applyAsInt(i)));
      points.set(i, point);
    }
    return points;
  }
}
