package grotto.backend.cpu.field;

import java.util.Arrays;

/** The selection of arithmetic kernels. */
public enum KernelMode {
  /** Scalar kernels at first, and each vector kernel from when the JIT has made it faster. */
  ADAPTIVE,
  /** Vector kernels from the start. Until they are compiled they are very slow. */
  VECTOR,
  /** Scalar kernels, with fused multiply-add. */
  SCALAR,
  /** Scalar kernels that need no fused multiply-add. */
  PORTABLE;

  /** Returns the fastest mode that this processor has the instructions for. */
  public static KernelMode detect() {
    return hasFma() ? ADAPTIVE : PORTABLE;
  }

  /** Returns whether this JVM has the Vector API. */
  public static boolean hasVectorModule() {
    return VectorModule.PRESENT;
  }

  /**
   * Without the instruction, Math.fma works in BigDecimal, and takes tens of microseconds on these
   * operands in place of nanoseconds. Querying the JVM would load its management classes, at more
   * cost than a small proof. A wrong result affects only speed.
   */
  private static boolean hasFma() {
    long[] nanos = new long[9];
    double value = Double.MIN_NORMAL;
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      value = Math.fma(value, 1 + Math.ulp(1.0), Double.MIN_VALUE);
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return value > 0 && nanos[nanos.length / 2] < 3000;
  }
}
