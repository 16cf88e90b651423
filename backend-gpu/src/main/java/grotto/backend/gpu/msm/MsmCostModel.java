package grotto.backend.gpu.msm;

import grotto.api.curve.Group;
import grotto.backend.gpu.runtime.Gpu;
import grotto.backend.gpu.source.KernelFile;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Estimates the cost of an MSM, in coordinate multiplications, to choose its parameters. */
final class MsmCostModel {
  private static final double XYZZ_ADDITION = 11.3;
  private static final double CHAIN_ADDITION = 6.8;
  private static final double INVERSION = 40;

  /** Cost per affine chain, in field multiplications: one store, one load and one XYZZ addition. */
  private static final double CHAIN_END = 6;

  private static final double SORTING = 0.9;

  /** Two full additions, and the pass that writes the bucket. */
  private static final double BUCKET = 52;

  /** Cost of one doubling and one addition on the host, per compute unit that is idle meanwhile. */
  private static final double HOST_BIT = 600;

  /**
   * The bandwidth that chains need at 381 bits, in bytes per second and compute unit. They move
   * five times as many bytes as XYZZ additions.
   */
  private static final double CHAIN_BANDWIDTH = 13e9;

  private static final int MIN_ENTRIES_PER_THREAD = 100;
  private static final int MIN_ENTRIES_PER_BUCKET = 8;

  /** A precomputed table is built only if it reduces the cost to this fraction or less. */
  private static final double MAX_TABLE_COST_RATIO = 0.92;

  private final int scalarBits;
  private final int chainThreads;
  private final boolean useAffineChains;
  private final double hostBitCost;

  MsmCostModel(Gpu gpu, Group group) {
    scalarBits = group.curve().fr().modulus().bitLength();
    chainThreads = gpu.kernels(KernelFile.CHAINS, group.field()).residentThreads();
    // Memory traffic is linear in the point size, and multiplication cost nearly quadratic.
    double minBandwidth =
        CHAIN_BANDWIDTH
            * 48
            / group.field().prime().byteLength()
            / Math.cbrt(group.field().degree());
    useAffineChains =
        gpu.isOnHost() || gpu.bandwidth() / gpu.properties().computeUnitCount() >= minBandwidth;
    hostBitCost = gpu.isOnHost() ? 0 : HOST_BIT * gpu.properties().computeUnitCount();
  }

  /** Returns the optimal length for the chains of a sorted list: a multiple of 4, or 0 for none. */
  int chooseChainLength(long entries, long buckets) {
    double perThread = (double) entries / chainThreads;
    if (!useAffineChains
        || perThread < MIN_ENTRIES_PER_THREAD
        || entries < MIN_ENTRIES_PER_BUCKET * buckets) {
      return 0;
    }
    // Each step costs an inversion, and each chain leaves a sum that needs an XYZZ addition.
    double best = Math.sqrt(perThread * CHAIN_END / INVERSION);
    return 4 * Math.clamp(Math.round(best / 4), 1, Chains.MAX_CHAIN_LENGTH / 4);
  }

  /**
   * Returns the optimal windows for {@code terms} terms and {@code copies} copies of their bases.
   */
  Windows chooseWindows(long terms, int copies) {
    int shift = Windows.shift(scalarBits, copies);
    return IntStream.rangeClosed(Math.ceilDiv(shift, Windows.MAX_WINDOW_BITS), shift)
        .mapToObj(sets -> new Windows(copies, shift, sets))
        .min(Comparator.comparingDouble(windows -> estimateCost(terms, windows)))
        .orElseThrow();
  }

  /** Returns the optimal number of table copies, at most {@code maxCopies}; 1 means no table. */
  int chooseCopyCount(long terms, int maxCopies) {
    int best = 1;
    double bestCost = MAX_TABLE_COST_RATIO * estimateCost(terms, chooseWindows(terms, 1));
    for (int copies = 2; copies <= maxCopies; copies++) {
      double cost = estimateCost(terms, chooseWindows(terms, copies));
      if (cost < bestCost) {
        best = copies;
        bestCost = cost;
      }
    }
    return best;
  }

  private double estimateCost(long terms, Windows windows) {
    long entries = terms * windows.copies() * windows.sets();
    int chainLength = chooseChainLength(entries, windows.buckets());
    double addition =
        chainLength == 0
            ? XYZZ_ADDITION
            : CHAIN_ADDITION
                + CHAIN_END / chainLength
                + INVERSION * chainLength * chainThreads / entries;
    return entries * (addition + SORTING)
        + windows.buckets() * BUCKET
        + windows.shift() * hostBitCost;
  }
}
