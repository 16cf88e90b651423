package grotto.backend.cpu.field;

import java.util.Arrays;

/**
 * One thread's working memory for a prime field. A batch is a run of blocks, identified by the
 * address that {@link #reserve} gave it. {@link Kernels} has the bounds that each operation needs.
 */
public final class Batches {
  /** The number of elements in a block, whatever the width of the machine's vectors. */
  public static final int LANES = 8;

  private final Arithmetic arithmetic;
  private final LimbRepresentation representation;
  private final int blockSize;
  private double[] m = new double[0];

  /** Starts with no batches. */
  public Batches(Arithmetic arithmetic) {
    this.arithmetic = arithmetic;
    this.representation = arithmetic.representation();
    this.blockSize = representation.blockSize();
  }

  /** Returns the number of blocks that hold {@code elements} elements. */
  public static int blocksFor(int elements) {
    return (elements + LANES - 1) / LANES;
  }

  /** Returns the representation of elements. */
  public LimbRepresentation representation() {
    return representation;
  }

  /** Adds a batch of zeros, and returns its address. */
  public int reserve(int blocks) {
    int address = m.length;
    m = Arrays.copyOf(m, address + blocks * blockSize);
    return address;
  }

  /** Adds a batch that is one given block, and returns its address. */
  public int reserve(double[] block) {
    int address = reserve(1);
    put(address, block);
    return address;
  }

  /** Returns the address of one of a batch's blocks. */
  public int block(int batch, int index) {
    return batch + index * blockSize;
  }

  /** Overwrites one block. */
  public void put(int out, double[] block) {
    System.arraycopy(block, 0, m, out, blockSize);
  }

  /** Sets out = a. */
  public void copy(int out, int a, int blocks) {
    System.arraycopy(m, a, m, out, blocks * blockSize);
  }

  /** Sets out = 0. */
  public void clear(int out, int blocks) {
    Arrays.fill(m, out, out + blocks * blockSize, 0);
  }

  /** Sets out = a·b/R. */
  public void multiply(int out, int a, int b, int blocks) {
    arithmetic.selectKernels(Operation.MULTIPLY, blocks).multiply(m, out, a, b, blockSize, blocks);
  }

  /** Like {@link #multiply}, with the same single block as the factor of every block of a. */
  public void scale(int out, int a, int factor, int blocks) {
    arithmetic.selectKernels(Operation.MULTIPLY, blocks).multiply(m, out, a, factor, 0, blocks);
  }

  /** Sets out = (a·b + sign·c·e)/R. */
  public void multiplySum(int out, int a, int b, int sign, int c, int e, int blocks) {
    arithmetic
        .selectKernels(Operation.MULTIPLY_SUM, blocks)
        .multiplySum(m, out, a, b, sign, c, e, blocks);
  }

  /** See {@link Kernels#dot}; the weights are from {@link LimbRepresentation#weights}. */
  public void dot(int out, int[] addresses, double[] weights, int blocks) {
    arithmetic
        .selectKernels(Operation.DOT, blocks * addresses.length)
        .dot(m, out, addresses, weights, blocks);
  }

  /** Sets out = a + s·b + t·c. */
  public void combine(int out, int a, int s, int b, int t, int c, int blocks) {
    arithmetic.selectKernels(Operation.COMBINE, blocks).combine(m, out, a, s, b, t, c, blocks);
  }

  /** Reduces a in place. */
  public void reduce(int a, int blocks) {
    combine(a, a, 0, a, 0, a, blocks);
  }

  /**
   * Does part of a stage of a transform: see {@link Kernels#butterflies}.
   *
   * @param first the index of the first twiddle
   */
  public void butterflies(int data, int logHalf, Twiddles twiddles, int first, int blocks) {
    arithmetic
        .selectKernels(Operation.BUTTERFLIES, blocks)
        .butterflies(m, data, logHalf, twiddles.table, first, twiddles.merges ? -1 : 0, blocks);
  }

  /**
   * Multiplies the first block of out by ratio^k to make block k, for a power of two of blocks.
   * Replaces the ratio by ratio^blocks, which continues the progression.
   */
  public void fillGeometricProgression(int out, int ratio, int blocks) {
    for (int done = 1; done < blocks; done *= 2) {
      scale(block(out, done), out, ratio, done);
      multiply(ratio, ratio, ratio, 1);
    }
  }

  /** Returns whether an element that {@link #combine} gave is zero. */
  public boolean isZero(int a, int element) {
    int at = a + offset(element);
    for (int j = 0; j < blockSize; j += LANES) {
      if (m[at + j] != 0) {
        return false;
      }
    }
    return true;
  }

  /** Sets one element of out to one element of a. */
  public void copyElement(int out, int to, int a, int from) {
    int target = out + offset(to);
    int source = a + offset(from);
    for (int j = 0; j < blockSize; j += LANES) {
      m[target + j] = m[source + j];
    }
  }

  /** Sets the lowest limb of one element. */
  public void setLowestLimb(int out, int element, long limb) {
    m[out + offset(element)] = (double) limb;
  }

  /** Adds addends[i] to the lowest limb of element i, without reducing the sum. */
  public void addToLowestLimbs(int out, long[] addends, int count) {
    for (int i = 0; i < count; i++) {
      m[out + offset(i)] += (double) addends[i];
    }
  }

  /** Adds one element of a to one element of out, without reducing the sum. */
  public void addElement(int out, int to, int a, int from) {
    int target = out + offset(to);
    int source = a + offset(from);
    for (int j = 0; j < blockSize; j += LANES) {
      m[target + j] += m[source + j];
    }
  }

  /** Copies an element's limbs to consecutive entries of {@code out}. */
  void readElement(int a, int element, double[] out, int at) {
    for (int j = 0; j < representation.limbs; j++) {
      out[at + j] = m[a + offset(element) + j * LANES];
    }
  }

  /** Returns the position of an element's lowest limb within its batch. */
  int offset(int element) {
    return (element >> 3) * blockSize + (element & 7);
  }

  /** Returns the memory, until the next {@link #reserve}. */
  double[] memory() {
    return m;
  }

  Arithmetic arithmetic() {
    return arithmetic;
  }
}
