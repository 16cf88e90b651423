package grotto.backend.cpu.field;

import grotto.api.field.Element;
import grotto.api.field.Field;

/**
 * Batches over the field of a group's coordinates, in Montgomery form. A batch is one plane of
 * {@link #BLOCKS} blocks for each coefficient. Operands are balanced unless an operation says
 * otherwise, and only {@link #combine} may overwrite one.
 */
public abstract sealed class BatchField {
  /** The length of a batch: enough to amortize one inversion, and small enough for the L2 cache. */
  public static final int BLOCKS = 128;

  /** The number of elements in a batch. */
  public static final int CAPACITY = BLOCKS * Batches.LANES;

  final Batches prime;
  final Inverter inverter;
  private final int degree;

  private BatchField(Arithmetic arithmetic, int degree) {
    this.prime = new Batches(arithmetic);
    this.inverter = new Inverter(prime, BLOCKS);
    this.degree = degree;
  }

  /** Creates one thread's working memory for a prime field or its quadratic extension. */
  public static BatchField of(Field field, KernelMode mode) {
    Arithmetic arithmetic = Arithmetic.of(field.prime(), mode);
    return field.degree() == 1 ? new Prime(arithmetic) : new Quadratic(arithmetic);
  }

  /** Returns the memory that the planes are in. */
  public final Batches prime() {
    return prime;
  }

  /** Returns the number of coefficients in an element. */
  public final int degree() {
    return degree;
  }

  /** Returns the address of one coefficient of a batch. */
  public final int plane(int batch, int coefficient) {
    return prime.block(batch, coefficient * BLOCKS);
  }

  /** Adds a batch, and returns its address. */
  public final int reserve() {
    return prime.reserve(degree * BLOCKS);
  }

  /** Sets every element of a batch to one value. */
  public final void fill(int out, Element value) {
    for (int k = 0; k < degree; k++) {
      double[] block = prime.representation().factor(value.coefficient(k));
      for (int index = 0; index < BLOCKS; index++) {
        prime.put(prime.block(plane(out, k), index), block);
      }
    }
  }

  /** Sets out = a + s·b + t·c. The operands may be freshly unpacked. */
  public final void combine(int out, int a, int s, int b, int t, int c, int blocks) {
    for (int k = 0; k < degree; k++) {
      prime.combine(plane(out, k), plane(a, k), s, plane(b, k), t, plane(c, k), blocks);
    }
  }

  /** Sets out = a - b. The operands may be freshly unpacked. */
  public final void subtract(int out, int a, int b, int blocks) {
    combine(out, a, -1, b, 0, b, blocks);
  }

  /** Returns whether an element that {@link #combine} gave is zero. */
  public final boolean isZero(int a, int element) {
    return prime.isZero(a, element) && (degree == 1 || prime.isZero(plane(a, 1), element));
  }

  /** Copies one element to the same index in another batch. */
  public final void copyElement(int out, int a, int element) {
    for (int k = 0; k < degree; k++) {
      prime.copyElement(plane(out, k), element, plane(a, k), element);
    }
  }

  /** Sets out = a·b. */
  public abstract void multiply(int out, int a, int b, int blocks);

  /** Sets out = a². */
  public abstract void square(int out, int a, int blocks);

  /** Sets out = a / b, or returns false if an element of b is zero. */
  public abstract boolean divide(int out, int a, int b, int blocks);

  private static final class Prime extends BatchField {
    Prime(Arithmetic arithmetic) {
      super(arithmetic, 1);
    }

    @Override
    public void multiply(int out, int a, int b, int blocks) {
      prime.multiply(out, a, b, blocks);
    }

    @Override
    public void square(int out, int a, int blocks) {
      prime.multiply(out, a, a, blocks);
    }

    @Override
    public boolean divide(int out, int a, int b, int blocks) {
      if (!inverter.invert(out, b, blocks)) {
        return false;
      }
      prime.multiply(out, out, a, blocks);
      return true;
    }
  }

  /** The elements c0 + c1·u with u² = -1. */
  private static final class Quadratic extends BatchField {
    private final int inverseNorm = prime.reserve(BLOCKS);

    Quadratic(Arithmetic arithmetic) {
      super(arithmetic, 2);
    }

    @Override
    public void multiply(int out, int a, int b, int blocks) {
      prime.multiplySum(out, a, b, -1, plane(a, 1), plane(b, 1), blocks);
      prime.multiplySum(plane(out, 1), a, plane(b, 1), 1, plane(a, 1), b, blocks);
    }

    @Override
    public void square(int out, int a, int blocks) {
      int high = plane(out, 1);
      prime.multiplySum(out, a, a, -1, plane(a, 1), plane(a, 1), blocks);
      prime.multiply(high, a, plane(a, 1), blocks);
      prime.combine(high, high, 1, high, 0, high, blocks);
    }

    /** a·conjugate(b) / norm(b), which keeps the inversion in the prime field. */
    @Override
    public boolean divide(int out, int a, int b, int blocks) {
      int high = plane(out, 1);
      prime.multiplySum(out, b, b, 1, plane(b, 1), plane(b, 1), blocks);
      if (!inverter.invert(inverseNorm, out, blocks)) {
        return false;
      }
      prime.multiplySum(out, a, b, 1, plane(a, 1), plane(b, 1), blocks);
      prime.multiplySum(high, plane(a, 1), b, -1, a, plane(b, 1), blocks);
      prime.multiply(out, out, inverseNorm, blocks);
      prime.multiply(high, high, inverseNorm, blocks);
      return true;
    }
  }
}
