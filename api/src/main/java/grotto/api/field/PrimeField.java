package grotto.api.field;

import grotto.api.BadInputException;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * The integers modulo a prime of up to 381 bits. The canonical form of an element is its least
 * residue as {@link #byteLength} little-endian bytes. Slot operations allocate nothing.
 */
public final class PrimeField extends Field {
  private final BigInteger modulus;
  private final Limbs limbs;
  private final long[] radixSquared;
  private final Element zero;
  private final Element one;

  /** Declares a field. Elements of two instances never mix, even when their moduli are equal. */
  public PrimeField(BigInteger modulus) {
    this(modulus, modulus.bitLength() <= 256 ? new Limbs5x52(modulus) : new Limbs7x55(modulus));
  }

  private PrimeField(BigInteger modulus, Limbs limbs) {
    super(limbs.count);
    this.modulus = modulus;
    this.limbs = limbs;
    radixSquared = split(BigInteger.ONE.shiftLeft(2 * limbs.count * limbs.bits).mod(modulus));
    zero = new Element(this, new long[limbs.count]);
    one = of(BigInteger.ONE);
  }

  /** Returns the prime. */
  public BigInteger modulus() {
    return modulus;
  }

  /** Returns the length of the prime in bits. */
  public int bitLength() {
    return modulus.bitLength();
  }

  /** Returns the length of the canonical form: 32 or 48. */
  public int byteLength() {
    return limbs.count * limbs.bits / Long.SIZE * Long.BYTES;
  }

  /** Returns whether an integer is a least residue. */
  public boolean contains(BigInteger value) {
    return value.signum() >= 0 && value.compareTo(modulus) < 0;
  }

  /**
   * Returns the element whose least residue is {@code value}. It never reduces: a verifier that did
   * would accept x and x + p as different public inputs with one proof.
   *
   * @throws BadInputException if {@code value} is outside [0, p); the message omits it, since it
   *     may be a secret
   */
  public Element of(BigInteger value) {
    if (!contains(value)) {
      throw new BadInputException(
          "value is out of range: it must be at least 0 and below the field's prime " + modulus);
    }
    return reduce(value);
  }

  /** Returns the residue of a signed integer, so that -1 is p - 1. */
  public Element of(long value) {
    return reduce(BigInteger.valueOf(value));
  }

  /** Returns the residue of any integer. Use {@link #of(BigInteger)} for untrusted values. */
  public Element reduce(BigInteger value) {
    long[] slot = split(value.mod(modulus));
    limbs.multiply(slot, 0, slot, 0, radixSquared, 0);
    return new Element(this, slot);
  }

  /** Returns an element within 2^-128 of uniform. */
  public Element random(RandomGenerator random) {
    byte[] entropy = new byte[byteLength() + 16];
    random.nextBytes(entropy);
    return reduce(new BigInteger(1, entropy));
  }

  /** Returns generator^((p - 1) / 2^log), which has order 2^log if generator is a non-residue. */
  public Element rootOfUnity(long generator, int log) {
    if (log > twoAdicity()) {
      throw new IllegalArgumentException("log=" + log + " exceeds the two-adicity " + twoAdicity());
    }
    return of(BigInteger.valueOf(generator).modPow(modulus.clearBit(0).shiftRight(log), modulus));
  }

  /** Returns the largest s for which 2^s divides p - 1. */
  public int twoAdicity() {
    return modulus.clearBit(0).getLowestSetBit();
  }

  /**
   * Reads a canonical form into a slot. Returns false, leaving the slot undefined, if it is not
   * below p.
   */
  public boolean read(long[] out, int o, MemorySegment bytes, long offset) {
    boolean canonical = limbs.unpack(out, o, bytes, offset);
    limbs.multiply(out, o, out, o, radixSquared, 0);
    return canonical;
  }

  /** Reads a canonical form; empty if it is not below p. */
  public Optional<Element> read(MemorySegment bytes, long offset) {
    long[] slot = new long[limbCount()];
    return read(slot, 0, bytes, offset) ? Optional.of(new Element(this, slot)) : Optional.empty();
  }

  /** Writes the canonical form of a slot. */
  public void write(MemorySegment bytes, long offset, long[] a, int i) {
    limbs.reduceAndPack(bytes, offset, a, i);
  }

  /** Writes the canonical form of an element. */
  public void write(MemorySegment bytes, long offset, Element value) {
    write(bytes, offset, value.getSlot(this), 0);
  }

  /**
   * Sets out to the sum of slot k of {@code weights} times slot {@code picks[k]} of {@code values},
   * over all k. Sixteen or more products share each reduction; only longer sums allocate.
   */
  public void dotProduct(long[] out, int o, long[] weights, long[] values, int[] indices) {
    if (indices.length <= limbs.maxDotLength) {
      limbs.dot(out, o, weights, values, indices, 0, indices.length);
      return;
    }
    long[] sums = new long[2 * limbCount()];
    for (int from = 0; from < indices.length; from += limbs.maxDotLength) {
      int to = Math.min(indices.length, from + limbs.maxDotLength);
      limbs.dot(sums, limbCount(), weights, values, indices, from, to);
      limbs.add(sums, 0, sums, 0, sums, limbCount());
    }
    System.arraycopy(sums, 0, out, o, limbCount());
  }

  @Override
  public void add(long[] out, int o, long[] a, int i, long[] b, int j) {
    limbs.add(out, o, a, i, b, j);
  }

  @Override
  public void subtract(long[] out, int o, long[] a, int i, long[] b, int j) {
    limbs.subtract(out, o, a, i, b, j);
  }

  @Override
  public void multiply(long[] out, int o, long[] a, int i, long[] b, int j) {
    limbs.multiply(out, o, a, i, b, j);
  }

  @Override
  public void square(long[] out, int o, long[] a, int i) {
    limbs.square(out, o, a, i);
  }

  @Override
  public PrimeField prime() {
    return this;
  }

  @Override
  public Element zero() {
    return zero;
  }

  @Override
  public Element one() {
    return one;
  }

  @Override
  public Optional<Element> squareRoot(Element value) {
    if (twoAdicity() != 1) {
      throw new UnsupportedOperationException(
          "square roots need a prime that is 3 modulo 4: modulus=" + modulus);
    }
    Element root = value.pow(modulus.shiftRight(2).add(BigInteger.ONE));
    return root.square().equals(value) ? Optional.of(root) : Optional.empty();
  }

  @Override
  Element inverse(Element value) {
    return of(value.toBigInteger().modInverse(modulus));
  }

  BigInteger toBigInteger(long[] slot) {
    long[] canonical = new long[limbCount()];
    canonical[0] = 1;
    limbs.multiply(canonical, 0, canonical, 0, slot, 0);
    BigInteger value = BigInteger.ZERO;
    for (int k = canonical.length - 1; k >= 0; k--) {
      value = value.shiftLeft(limbs.bits).add(BigInteger.valueOf(canonical[k]));
    }
    return value;
  }

  private long[] split(BigInteger value) {
    long[] slot = new long[limbs.count];
    for (int k = 0; k < slot.length; k++) {
      slot[k] = limbs.limb(value, k);
    }
    return slot;
  }
}
