package grotto.backend.cpu.field;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * Decides when one vector kernel replaces the scalar one.
 *
 * <p>Until C2 has compiled it, a vector kernel boxes every value and is about twenty times slower
 * than scalar code. So a background thread calls it until a timing shows that it has been compiled.
 * The calls are short, because a long one also triggers on-stack replacement. Grotto's launcher has
 * these kernels compiled first, and after a twentieth of the usual calls.
 */
final class KernelWarmup {
  private static final int BENCHMARK_BLOCKS = 2;

  /**
   * Only a compiled kernel is below this time. On slow processors the threshold is the scalar time.
   */
  private static final long COMPILED_THRESHOLD_NANOS = 1500L * BENCHMARK_BLOCKS;

  /** C2 starts on a method after 5,000 calls, and drops one that is not called for 50 ms. */
  private static final int FIRST_CALLS = 6500;

  private static final int LATER_CALLS = 128;
  private static final long PAUSE_NANOS = 10_000_000;

  /** After this many rounds C2 is probably disabled, and the pauses grow. */
  private static final int MAX_ROUNDS_BEFORE_BACKOFF = 1000;

  /** The first kernel also loads and links the Vector API, and slows a short job's other work. */
  private static final int FIRST_KERNEL_COST = 8;

  private static final KernelWarmup[] SIX_LIMBS = newWarmups();
  private static final KernelWarmup[] EIGHT_LIMBS = newWarmups();
  private static final AtomicBoolean WARNED = new AtomicBoolean();
  private static volatile boolean anyStarted;

  private final Operation operation;
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile boolean compiled;

  /** Threads race on this; a lost update only delays the start. */
  private long scalarBlocks;

  private KernelWarmup(Operation operation) {
    this.operation = operation;
  }

  /** Fields with the same number of limbs share their compiled code. */
  static KernelWarmup[] forLimbs(int limbs) {
    return limbs == 6 ? SIX_LIMBS : EIGHT_LIMBS;
  }

  private static KernelWarmup[] newWarmups() {
    return Arrays.stream(Operation.values()).map(KernelWarmup::new).toArray(KernelWarmup[]::new);
  }

  /**
   * Returns whether the vector kernel is ready; if not, counts the blocks left to the scalar one.
   */
  boolean isCompiled(Arithmetic arithmetic, int blocks) {
    if (!compiled && (scalarBlocks < operation.breakEvenBlockCount || !started.get())) {
      scalarBlocks += blocks;
      if (scalarBlocks >= operation.breakEvenBlockCount * (anyStarted ? 1 : FIRST_KERNEL_COST)) {
        start(arithmetic);
      }
    }
    return compiled;
  }

  /** Starts the warm-up thread, at most once. */
  void start(Arithmetic arithmetic) {
    if (started.compareAndSet(false, true)) {
      anyStarted = true;
      Thread.ofPlatform().name("grotto-warmup").daemon().start(() -> runWarmup(arithmetic));
    }
  }

  private void runWarmup(Arithmetic arithmetic) {
    if (!KernelMode.hasVectorModule()) {
      if (WARNED.compareAndSet(false, true)) {
        LoggerFactory.getLogger(KernelWarmup.class)
            .warn(
                "Start Java with --add-modules jdk.incubator.vector to make the cpu backend"
                    + " several times faster");
      }
      return;
    }
    double[] m = new double[2 * BENCHMARK_BLOCKS * arithmetic.representation().blockSize()];
    long[] words = new long[m.length];
    Kernels vector = arithmetic.vectorKernels();
    linkOperators(vector, m, words);
    for (int round = 0; ; round++) {
      for (int call = 0; call < (round == 0 ? FIRST_CALLS : LATER_CALLS); call++) {
        operation.invoke(vector, m, words, Integer.bitCount(call) == 1 ? 2 : 0);
      }
      boolean scalarIsCompiled = scalarBlocks >= operation.breakEvenBlockCount;
      long target =
          scalarIsCompiled
              ? measureNanos(arithmetic.initialKernels(), m, words, 3)
              : COMPILED_THRESHOLD_NANOS;
      if (measureNanos(vector, m, words, 1) < target) {
        compiled = true;
        return;
      }
      LockSupport.parkNanos(PAUSE_NANOS << Math.clamp(round - MAX_ROUNDS_BEFORE_BACKOFF, 0, 12));
    }
  }

  /**
   * The Vector API links each operator on first use. If C2 has compiled that lookup by then, it
   * traps. C2 counts the traps again wherever it inlines the lookup, so every later kernel would
   * exceed PerMethodTrapLimit and box its vectors permanently.
   */
  private static void linkOperators(Kernels vector, double[] m, long[] words) {
    for (Operation each : List.of(Operation.MULTIPLY, Operation.UNPACK, Operation.PACK)) {
      each.invoke(vector, m, words, 1);
    }
  }

  private long measureNanos(Kernels kernels, double[] m, long[] words, int iterations) {
    long best = Long.MAX_VALUE;
    for (int iteration = 0; iteration < iterations; iteration++) {
      long start = System.nanoTime();
      operation.invoke(kernels, m, words, BENCHMARK_BLOCKS);
      best = Math.min(best, System.nanoTime() - start);
    }
    return best;
  }
}
