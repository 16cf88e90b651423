package grotto.app.bench;

import static grotto.api.curve.Curve.SCALAR_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import grotto.api.backend.Vector;
import grotto.api.field.Element;
import grotto.api.field.PrimeField;
import grotto.api.internal.Parallel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongPredicate;

/** The distributions of a benchmark's scalars. */
enum Scalars {
  UNIFORM("uniform"),
  EQUAL("equal"),
  SHORT("64-bit");

  private static final int CHUNK = 1 << 16;
  private static final int WORDS = SCALAR_BYTES / Long.BYTES;

  private final String label;

  Scalars(String label) {
    this.label = label;
  }

  /** Fills a vector, and returns Σ vector[i]·x^i over the included indices, summed on the host. */
  Element fill(Vector vector, Element x, LongPredicate isIncluded) {
    PrimeField fr = vector.curve().fr();
    Element shared = fr.random(new SplittableRandom());
    AtomicReference<Element> total = new AtomicReference<>(fr.zero());
    Parallel.forRanges(
        vector.size(),
        CHUNK,
        (from, to) -> {
          try (Arena arena = Arena.ofShared()) {
            MemorySegment bytes = arena.allocate((to - from) * SCALAR_BYTES, Long.BYTES);
            generateScalars(bytes, fr, shared);
            Element part = evaluate(bytes, x, i -> isIncluded.test(from + i));
            total.accumulateAndGet(part.multiply(x.pow(from)), Element::add);
            synchronized (total) {
              vector.write(from, bytes);
            }
          }
        });
    return total.get();
  }

  private void generateScalars(MemorySegment bytes, PrimeField fr, Element shared) {
    SplittableRandom random = new SplittableRandom();
    long primeTop = fr.modulus().shiftRight((WORDS - 1) * Long.SIZE).longValue();
    for (long offset = 0; offset < bytes.byteSize(); offset += SCALAR_BYTES) {
      switch (this) {
        case EQUAL -> fr.write(bytes, offset, shared);
        case SHORT -> bytes.set(JAVA_LONG, offset, random.nextLong());
        case UNIFORM -> {
          for (int word = 0; word < WORDS; word++) {
            long value = word == WORDS - 1 ? random.nextLong(primeTop) : random.nextLong();
            bytes.set(JAVA_LONG, offset + (long) word * Long.BYTES, value);
          }
        }
      }
    }
  }

  /** Horner's rule. */
  private static Element evaluate(MemorySegment bytes, Element x, LongPredicate isIncluded) {
    PrimeField fr = x.field().prime();
    long[] sum = new long[fr.limbCount()];
    long[] term = new long[fr.limbCount()];
    long[] point = new long[fr.limbCount()];
    x.copyTo(point, 0);
    for (long i = bytes.byteSize() / SCALAR_BYTES - 1; i >= 0; i--) {
      fr.multiply(sum, 0, sum, 0, point, 0);
      if (isIncluded.test(i)) {
        fr.read(term, 0, bytes, i * SCALAR_BYTES);
        fr.add(sum, 0, sum, 0, term, 0);
      }
    }
    return fr.element(sum, 0);
  }

  @Override
  public String toString() {
    return label;
  }
}
