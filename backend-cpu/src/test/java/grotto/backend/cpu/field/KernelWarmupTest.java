package grotto.backend.cpu.field;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import grotto.api.curve.Curve;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelWarmupTest {
  private static final int BLOCKS = 64;
  private static final long TIMEOUT_NANOS = 60_000_000_000L;

  /**
   * A kernel that has grown too large for C2 boxes its vectors permanently, and is never selected.
   */
  @ParameterizedTest
  @CsvSource({
    "BN254, MULTIPLY", "BN254, MULTIPLY_SUM", "BN254, DOT", "BN254, BUTTERFLIES",
    "BN254, COMBINE", "BN254, UNPACK", "BN254, PACK", "BLS12_381, MULTIPLY",
    "BLS12_381, MULTIPLY_SUM", "BLS12_381, COMBINE", "BLS12_381, UNPACK", "BLS12_381, PACK"
  })
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void vectorKernelsAreSelectedAndAllocateNothing(Curve curve, Operation operation) {
    assumeTrue(KernelMode.detect() == KernelMode.ADAPTIVE, "the processor has no FMA");
    Arithmetic arithmetic = Arithmetic.of(curve.fq(), KernelMode.ADAPTIVE);
    double[] m = new double[2 * BLOCKS * arithmetic.representation().blockSize()];
    long[] words = new long[m.length];
    // Overstating the block count starts the warm-up earlier.
    while (arithmetic.selectKernels(operation, 8 * BLOCKS).equals(arithmetic.initialKernels())) {
      operation.invoke(arithmetic.initialKernels(), m, words, BLOCKS);
    }
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // The JIT may drop a kernel's first compilation, or finish it just after the kernel is
    // selected.
    long deadline = System.nanoTime() + TIMEOUT_NANOS;
    long allocated;
    do {
      long before = threads.getCurrentThreadAllocatedBytes();
      operation.invoke(arithmetic.vectorKernels(), m, words, BLOCKS);
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    } while (allocated > 0 && System.nanoTime() - deadline < 0);
    assertEquals(0, allocated);
  }
}
