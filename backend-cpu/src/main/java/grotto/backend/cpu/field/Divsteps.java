package grotto.backend.cpu.field;

import static grotto.backend.cpu.field.Batches.LANES;

import java.util.Arrays;

/**
 * One modular inversion without allocation, by the division steps of Bernstein and Yang ("Fast
 * constant-time gcd computation and modular inversion", 2019), stopping when the gcd is reached.
 *
 * <p>Throughout, d·x = f·R² and e·x = g·R² modulo p. Each round takes a limb's width of steps on
 * the low limbs alone, then applies their matrix to the whole numbers. A round adds at most p/2 to
 * d and e, and the paper's bound allows 24 rounds, so they stay below 13·p.
 */
final class Divsteps {
  private final int width;
  private final long mask;
  private final long negatedInverse;
  private final long[] modulus;
  private final long[] radixSquared;
  private final long[] f;
  private final long[] g;
  private final long[] d;
  private final long[] e;
  private final long[] next;

  Divsteps(LimbRepresentation representation) {
    width = representation.width;
    mask = (1L << width) - 1;
    negatedInverse = (long) representation.negatedInverse;
    modulus = toLongs(representation.modulus);
    radixSquared = toLongs(representation.split(representation.montgomery().square()));
    f = new long[representation.limbs];
    g = f.clone();
    d = f.clone();
    e = f.clone();
    next = f.clone();
  }

  private static long[] toLongs(double[] limbs) {
    long[] longs = new long[limbs.length];
    Arrays.setAll(longs, j -> (long) limbs[j]);
    return longs;
  }

  /** Returns the limbs of R²/x, not reduced, for the element whose lowest limb is m[at]. */
  long[] invert(double[] m, int at) {
    for (int j = 0; j < f.length; j++) {
      f[j] = modulus[j];
      g[j] = (long) m[at + j * LANES];
      d[j] = 0;
      e[j] = radixSquared[j];
    }
    int delta = 1;
    do {
      delta = round(delta);
    } while (!isZero(g));
    boolean negative = f[f.length - 1] < 0;
    if (f[0] != (negative ? mask : 1)) {
      throw new ArithmeticException("zero has no inverse");
    }
    for (int j = 0; negative && j < d.length; j++) {
      d[j] = -d[j];
    }
    return d;
  }

  private int round(int delta) {
    long lowF = f[0];
    long lowG = g[0];
    long u = 1;
    long v = 0;
    long q = 0;
    long r = 1;
    for (int left = width; ; ) {
      int zeros = Long.numberOfTrailingZeros(lowG | (1L << left));
      lowG >>= zeros;
      u <<= zeros;
      v <<= zeros;
      delta += zeros;
      left -= zeros;
      if (left == 0) {
        break;
      }
      if (delta > 0) {
        long oldF = lowF;
        long oldU = u;
        long oldV = v;
        delta = -delta;
        lowF = lowG;
        u = q;
        v = r;
        lowG = -oldF;
        q = -oldU;
        r = -oldV;
      }
      // The next 1 - delta steps cannot swap, so do up to six at once: f·(2 - f²) is 1/f mod 64.
      int steps = Math.min(Math.min(1 - delta, left), 6);
      long multiple = lowG * lowF * (lowF * lowF - 2) & ((1L << steps) - 1);
      lowG += multiple * lowF;
      q += multiple * u;
      r += multiple * v;
    }
    transform(f, g, u, v, q, r);
    transform(d, e, u, v, q, r);
    return delta;
  }

  private void transform(long[] a, long[] b, long u, long v, long q, long r) {
    shiftedSum(next, u, a, v, b);
    shiftedSum(b, q, a, r, b);
    System.arraycopy(next, 0, a, 0, a.length);
  }

  /**
   * Sets out = (x·a + y·b + k·p) / 2^width, with the least k that makes it whole: 0 for f and g.
   */
  private void shiftedSum(long[] out, long x, long[] a, long y, long[] b) {
    long k = ((x * a[0] + y * b[0]) * negatedInverse) << -width >> -width;
    long carry = 0;
    for (int j = 0; j < out.length; j++) {
      long low = carry + (x * a[j] & mask) + (y * b[j] & mask) + (k * modulus[j] & mask);
      carry = (low >> width) + high(x, a[j]) + high(y, b[j]) + high(k, modulus[j]);
      if (j > 0) {
        out[j - 1] = low & mask;
      }
    }
    out[out.length - 1] = carry;
  }

  /** Returns floor(a·b / 2^width). */
  private long high(long a, long b) {
    int shift = (Long.SIZE - width) / 2;
    return Math.multiplyHigh(a << shift, b << shift);
  }

  private static boolean isZero(long[] limbs) {
    long any = 0;
    for (long limb : limbs) {
      any |= limb;
    }
    return any == 0;
  }
}
