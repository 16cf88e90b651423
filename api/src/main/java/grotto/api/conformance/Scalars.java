package grotto.api.conformance;

import static grotto.api.curve.Curve.SCALAR_BYTES;

import grotto.api.backend.Vector;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;

/** Canonical scalars in off-heap memory. */
record Scalars(PrimeField fr, MemorySegment bytes) {
  private static final int GRAIN = 1 << 12;

  /** A sum over the indices from {@code from} up to, but not including, {@code to}. */
  interface PartialSum {
    Element over(int from, int to);
  }

  /** Adds up partial sums that cover [0, size), on every processor. */
  static Element sum(PrimeField fr, int size, PartialSum part) {
    AtomicReference<Element> total = new AtomicReference<>(fr.zero());
    Parallel.forRanges(
        size,
        GRAIN,
        (from, to) -> total.accumulateAndGet(part.over((int) from, (int) to), Element::add));
    return total.get();
  }

  int size() {
    return (int) (bytes.byteSize() / SCALAR_BYTES);
  }

  Element get(int index) {
    return fr.read(bytes, (long) index * SCALAR_BYTES)
        .orElseThrow(() -> new AssertionError("scalar " + index + " is not below r"));
  }

  Scalars slice(int from, int size) {
    return new Scalars(fr, bytes.asSlice((long) from * SCALAR_BYTES, (long) size * SCALAR_BYTES));
  }

  Scalars fill(IntFunction<Element> value) {
    Parallel.forRanges(
        size(),
        GRAIN,
        (from, to) -> {
          for (long i = from; i < to; i++) {
            fr.write(bytes, i * SCALAR_BYTES, value.apply((int) i));
          }
        });
    return this;
  }

  Scalars read(Vector vector) {
    vector.read(0, bytes);
    return this;
  }

  void assertEquals(Scalars actual, String description) {
    Check.assertEquals(size(), actual.size(), description + ", size");
    long mismatch = bytes.mismatch(actual.bytes);
    if (mismatch >= 0) {
      int index = (int) (mismatch / SCALAR_BYTES);
      Check.assertEquals(
          get(index), actual.get(index), description + ", element " + index + " of " + size());
    }
  }
}
