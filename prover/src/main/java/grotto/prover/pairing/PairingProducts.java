package grotto.prover.pairing;

import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import grotto.api.internal.MillerLoopRunner;
import grotto.api.internal.Parallel;
import grotto.prover.pairing.Pairing.Pair;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates several products of many pairings on BLS12-381 in parallel. Terms with the same G2
 * array share its lines. Arrays are in Montgomery layout, and their points in their subgroups.
 */
public final class PairingProducts {
  private static final Curve CURVE = Curve.BLS12_381;
  private static final Pairing PAIRING = Pairing.of(CURVE);
  private static final Optional<MillerLoopRunner> RUNNER =
      ServiceLoader.load(MillerLoopRunner.class, MillerLoopRunner.class.getClassLoader())
          .findFirst();

  /** Amortizes a chunk's squarings and inversions, and still balances the threads. */
  private static final int CHUNK_SIZE = 256;

  /** Fewer points leave most SIMD lanes empty. */
  private static final int MIN_RUNNER_SIZE = 8;

  /** One product. It starts as 1. */
  public final class Product {
    private Fp12 millerValue = Fp12.one(CURVE);
    private @Nullable Gt value;

    private Product() {}

    /** Multiplies this by Π e(g1[i], g2[i]). */
    public Product add(PointArray g1, PointArray g2) {
      if (g1.size() != g2.size()) {
        throw new IllegalArgumentException(
            "g1 has " + g1.size() + " points, but g2 has " + g2.size());
      }
      termsByG2.computeIfAbsent(g2, _ -> new ArrayList<>()).add(new Term(g1, this));
      return this;
    }

    /** Returns the product, after {@link #evaluate}. */
    public Gt getValue() {
      if (value == null) {
        throw new IllegalStateException("the product has not been evaluated");
      }
      return value;
    }

    private synchronized void multiply(Fp12 factor) {
      millerValue = millerValue.multiply(factor);
    }
  }

  private record Term(PointArray g1, Product product) {}

  private record Chunk(PointArray g2, List<Term> terms) {}

  private final IdentityHashMap<PointArray, List<Term>> termsByG2 = new IdentityHashMap<>();
  private final List<Product> products = new ArrayList<>();

  /** Adds a product. */
  public Product newProduct() {
    products.add(new Product());
    return products.getLast();
  }

  /** Computes every product. Call it once. */
  public void evaluate() {
    List<Chunk> chunks = new ArrayList<>();
    termsByG2.forEach(
        (g2, terms) -> {
          for (long from = 0; from < g2.size(); from += CHUNK_SIZE) {
            chunks.add(slice(g2, terms, from, Math.min(CHUNK_SIZE, g2.size() - from)));
          }
        });
    Parallel.forRanges(chunks.size(), 1, (i, _) -> runMillerLoops(chunks.get((int) i)));
    Parallel.forRanges(
        products.size(),
        1,
        (i, _) -> {
          Product product = products.get((int) i);
          product.value = PAIRING.finalExponentiation(new MillerLoopResult(product.millerValue));
        });
  }

  private static Chunk slice(PointArray g2, List<Term> terms, long from, long size) {
    return new Chunk(
        g2.slice(from, size),
        terms.stream().map(term -> new Term(term.g1().slice(from, size), term.product())).toList());
  }

  private static void runMillerLoops(Chunk chunk) {
    List<Term> terms = chunk.terms();
    int size = (int) chunk.g2().size();
    if (RUNNER.isPresent() && size >= MIN_RUNNER_SIZE) {
      RUNNER
          .get()
          .run(
              terms.stream().map(Term::g1).toList(),
              chunk.g2(),
              (index, coefficients) ->
                  terms.get(index).product().multiply(Fp12.of(CURVE, coefficients)));
      return;
    }
    List<PreparedG2> prepared =
        IntStream.range(0, size).mapToObj(i -> PAIRING.prepare(chunk.g2().get(i))).toList();
    for (Term term : terms) {
      List<Pair> pairs =
          IntStream.range(0, size)
              .mapToObj(i -> new Pair(term.g1().get(i), prepared.get(i)))
              .toList();
      term.product().multiply(PAIRING.multiMillerLoop(pairs).value);
    }
  }
}
