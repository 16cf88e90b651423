package grotto.backend.cpu.msm;

import grotto.api.backend.Bases;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.api.curve.Group;
import grotto.api.curve.PointArray;
import grotto.api.r1cs.BitMask;
import grotto.backend.cpu.host.HostAllocator;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loaded points, in the form that a {@link BatchAffineAdder} reads: a copy of the finite ones, or
 * all of them where the caller has them.
 */
final class BaseTable implements Bases, SparseBases {
  private static final int MIN_TERMS_TO_PRECOMPUTE = 1 << 9;

  private final Group group;
  private final MemorySegment points;

  /** The copy, or an empty buffer. */
  private final HostAllocator.Buffer buffer;

  /** The wires that have points; bases have every index as a member. */
  private final BitMask wires;

  /** The wires whose points are not infinity. */
  private final BitMask finiteWires;

  /** The wires whose points are in the table, in order. */
  private final BitMask storedWires;

  private final boolean allowsPrecomputation;
  private int denseMsmCount;
  private boolean closed;
  private volatile @Nullable PrecomputedMultiples multiples;

  /**
   * Takes the finite points' ranks among the wires, and a copy of those points unless it is empty.
   */
  BaseTable(
      PointArray source, HostAllocator.Buffer copy, BitMask wires, BitMask finite, Reuse reuse) {
    allowsPrecomputation = reuse == Reuse.MANY;
    boolean inPlace = copy.bytes().byteSize() == 0;
    this.group = source.group();
    this.points = inPlace ? source.bytes() : copy.bytes();
    this.buffer = copy;
    this.wires = wires;
    this.finiteWires = expandMask(finite, wires);
    this.storedWires = inPlace ? wires : finiteWires;
  }

  private static BitMask expandMask(BitMask finite, BitMask wires) {
    if (wires.size() == finite.size()) {
      return finite;
    }
    BitMask finiteWires = new BitMask(wires.size());
    for (long word = 0, point = 0; point < finite.size(); word++) {
      long bits = finite.word(point / Long.SIZE) >>> point;
      if (point / Long.SIZE + 1 < finite.wordCount()) {
        bits |= finite.word(point / Long.SIZE + 1) << 1 << ~point;
      }
      finiteWires.addAll(word * Long.SIZE, Long.expand(bits, wires.word(word)));
      point += Long.bitCount(wires.word(word));
    }
    return finiteWires;
  }

  Group group() {
    return group;
  }

  /** Returns the number of finite points. */
  long size() {
    return finiteWires.cardinality();
  }

  /** Returns the bit length of the scalars, plus one for the carry of signed digits. */
  int scalarBits() {
    return group.curve().fr().bitLength() + 1;
  }

  /**
   * Counts an MSM of {@code terms} terms, and returns the multiples for it, if there are any. They
   * are computed for the second MSM that covers at least half of the points: only then is it known
   * that the bases are reused, and that their wires are not boolean. Concurrent MSMs do not wait.
   */
  @Nullable PrecomputedMultiples getOrComputeMultiples(
      int terms, Supplier<Optional<PrecomputedMultiples>> factory) {
    if (allowsPrecomputation
        && terms >= Math.max(MIN_TERMS_TO_PRECOMPUTE, size() / 2)
        && isSecondDenseMsm()) {
      try {
        factory.get().ifPresent(this::setMultiples);
      } catch (RuntimeException e) {
        // A cancelled job leaves the computation to the next one.
        resetDenseMsmCount();
        throw e;
      }
    }
    return multiples;
  }

  private synchronized boolean isSecondDenseMsm() {
    return denseMsmCount < 2 && ++denseMsmCount == 2;
  }

  private synchronized void resetDenseMsmCount() {
    denseMsmCount = 1;
  }

  private synchronized void setMultiples(PrecomputedMultiples computed) {
    multiples = computed;
    if (closed) {
      computed.buffer().close();
    }
  }

  BitMask wires() {
    return wires;
  }

  /** Returns the points, if neither this nor the device is closed. */
  MemorySegment points() {
    MemorySegment _ = buffer.bytes();
    return points;
  }

  /** Returns the wires in {@code mask} that have finite points, within one word of the masks. */
  long terms(BitMask mask, long word) {
    return finiteWires.word(word) & mask.word(word);
  }

  /** Counts the {@link #terms} in a range of words. */
  int countTerms(BitMask mask, long from, long to) {
    int count = 0;
    for (long word = from; word < to; word++) {
      count += Long.bitCount(terms(mask, word));
    }
    return count;
  }

  /** Lists the points of some wires within one word, from out[at] on, and returns the end. */
  int listPoints(long word, long wireBits, int[] out, int at) {
    long members = storedWires.word(word);
    int firstIndex = (int) storedWires.rank(word * Long.SIZE);
    for (; wireBits != 0; wireBits &= wireBits - 1) {
      out[at++] = firstIndex + Long.bitCount(members & (Long.lowestOneBit(wireBits) - 1));
    }
    return at;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (multiples != null) {
      multiples.buffer().close();
    }
    buffer.close();
  }
}
